"""Run the screenshot Shortcut by pressing the floating button."""

from __future__ import annotations

from typing import Literal

from physiclaw.arm.arm import Arm
from physiclaw.arm.travel import ArmPoint
from physiclaw.bridge.bridge import Bridge
from physiclaw.errors import ShortcutError
from physiclaw.vision.pictures import Picture, decode

Kind = Literal["one_tap", "two_step"]
# The two-step Shortcut reads the picture back from Photos, which takes this long to get it.
_SAVING_S = 5.0
# The first time, the phone asks its owner to allow it.
_UPLOAD_S, _FIRST_UPLOAD_S = 30.0, 60.0


def take_screenshot(
    arm: Arm, bridge: Bridge, button: ArmPoint, kind: Kind | None
) -> tuple[Picture, Kind]:
    """The phone's own screenshot. If the `kind` of Shortcut is not known, it is found out."""
    seconds = _UPLOAD_S if kind else _FIRST_UPLOAD_S
    with bridge.expecting_upload() as upload:

        def arrived() -> bool:
            return upload.data is not None

        arm.tap(button)
        if kind != "one_tap" and not arm.wait_for(arrived, _SAVING_S * (1 if kind else 2)):
            kind = "two_step"
            arm.double_tap(button)
        arm.retreat()
        arm.wait_for(arrived, seconds)
    if upload.data is None:
        raise ShortcutError(
            "screenshot",
            "the phone did not upload a screenshot",
            "Run the Shortcut once by hand and allow what it asks. It must post to the URL that "
            "`physiclaw shortcuts` gives. If AssistiveTouch has moved, calibrate again.",
        )
    return decode(upload.data, "the screenshot"), kind or "one_tap"
