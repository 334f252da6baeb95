"""Choose a webcam by what it is, since its index changes as cameras come and go."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any, Protocol

import cv2
from cv2_enumerate_cameras import enumerate_cameras
from pydantic import BaseModel

from physiclaw.errors import PhysiclawError

_BACKEND = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_V4L2)


class Identity(BaseModel, frozen=True):
    name: str
    vid: int | None = None
    pid: int | None = None
    path: str = ""

    def answers_to(self, named: str) -> bool:
        return self.path == named or named.casefold() in self.name.casefold()


class Capture(Protocol):
    """The part of `cv2.VideoCapture` that we use."""

    def grab(self) -> bool: ...
    def retrieve(self) -> tuple[bool, Any]: ...
    def get(self, control: int, /) -> float: ...
    def set(self, control: int, value: float, /) -> bool: ...
    def getBackendName(self) -> str: ...  # noqa: N802
    def release(self) -> None: ...


def choose(cameras: Sequence[Identity], named: str, known: Identity | None) -> Identity:
    """The camera that the setting names, or else the one calibrated with, or else the only one."""
    if named:
        wanted = f"the camera {named!r}"
        matches = [c for c in cameras if c.answers_to(named)]
    elif known:
        wanted = f"the calibrated camera {known.name!r}"
        matches = [
            c for c in cameras if (c.name, c.vid, c.pid) == (known.name, known.vid, known.pid)
        ]
    else:
        wanted, matches = "a camera", list(cameras)
    # A path tells twins apart, but on Linux it can change, so it only breaks ties.
    matches = [c for c in matches if c == known] or matches
    if len(matches) == 1:
        return matches[0]
    connected = ", ".join(f"{c.name!r} ({c.path})" for c in cameras) or "none"
    raise PhysiclawError(
        "camera",
        f"{'several could be' if matches else 'cannot find'} {wanted}. Connected: {connected}",
        "Plug the camera in, or give its name or path in the setting `camera.name`.",
    )


def webcams() -> dict[Identity, int]:
    """Each connected camera, with its index for now. None is opened."""
    return {
        Identity(name=c.name, vid=c.vid, pid=c.pid, path=c.path or ""): c.index
        for c in enumerate_cameras(_BACKEND)
    }


def open_webcam(named: str, known: Identity | None) -> tuple[Capture | None, Identity]:
    cameras = webcams()
    identity = choose(list(cameras), named, known)
    capture = cv2.VideoCapture(cameras[identity], _BACKEND)
    if not capture.isOpened():
        return None, identity
    # MJPG must come before the size. Drivers substitute the nearest size that they have.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 3840)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 2160)
    return capture, identity
