"""Choose a webcam by what it is, since its index changes as cameras come and go."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Sequence
from functools import partial

import cv2
from cv2_enumerate_cameras import enumerate_cameras
from pydantic import BaseModel

from physiclaw.camera import iokit
from physiclaw.camera.capture import Capture
from physiclaw.camera.uvc import Pipe, UvcCapture
from physiclaw.errors import PhysiclawError

_BACKEND = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_V4L2)


class Identity(BaseModel, frozen=True):
    name: str
    vid: int | None = None
    pid: int | None = None
    path: str = ""

    def answers_to(self, named: str) -> bool:
        return self.path == named or named.casefold() in self.name.casefold()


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
    try:
        identity = choose(list(cameras), named, known)
    except PhysiclawError:
        # The camera will be chosen later, on a thread from which macOS cannot ask for permission.
        # OpenCV asks before it looks at the index, so this opens none.
        if sys.platform == "darwin" and threading.current_thread() is threading.main_thread():
            cv2.VideoCapture(len(cameras), _BACKEND).release()
        raise
    capture = cv2.VideoCapture(cameras[identity], _BACKEND)
    if not capture.isOpened():
        return None, identity
    return prepared(capture, partial(iokit.open_pipe, identity.vid, identity.pid)), identity


def prepared(capture: Capture, open_pipe: Callable[[], Pipe | None]) -> Capture:
    """With compressed frames, as large as may be. Drivers take the nearest size that they have."""
    backend, width, height = capture.getBackendName(), 3840, 2160
    if backend == "AVFOUNDATION":
        pipe = open_pipe()
        if controlled := pipe and UvcCapture.around(capture, pipe):
            capture = controlled
        else:  # automatic exposure is worse at 4K
            width, height = 1920, 1080
    size = [(cv2.CAP_PROP_FRAME_WIDTH, width), (cv2.CAP_PROP_FRAME_HEIGHT, height)]
    compressed = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))]
    # V4L2 offers only the present format's sizes. DirectShow forgets the format at a new size.
    for control, value in size + compressed if backend == "DSHOW" else compressed + size:
        capture.set(control, value)
    return capture
