"""One more look at the target, while the arm is on its way there and does not hide it yet."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from physiclaw.arm.travel import ArmPoint
from physiclaw.body import TargetMovedError
from physiclaw.listing import Box
from physiclaw.phone.rig import Rig
from physiclaw.vision.likeness import is_unchanged
from physiclaw.vision.pictures import Picture

# Each motor's top speed and acceleration, as in firmware/. On a slower board the look is earlier.
_MM_S, _MM_S2 = 167, 1000
# A frame that is asked for may be taken this much later.
_FRAME_SLACK_S = 0.1
# At first the tip is to be this far above the target. The carriage rides higher, and hides more.
_CLEARANCE_MM = 15.0


class Approach:
    """`screen_in` gives the screen's picture in a frame."""

    def __init__(self, rig: Rig, screen_in: Callable[[Picture], Picture]) -> None:
        self._rig, self._screen_in = rig, screen_in
        self._clearance_mm = _CLEARANCE_MM

    def move(self, to: ArmPoint, boxes: Sequence[Box], seen: Picture) -> None:
        """Raises, with the arm aside, unless `boxes` still look as they did when `seen`."""
        rig = self._rig
        while True:
            lead_s = self._seconds_until_look(to, min(box.top for box in boxes))
            late_frame = rig.camera.order(rig.clock.now() + lead_s) if lead_s > 0 else None
            frame = None if late_frame else rig.next_frame()
            if frame is not None and not is_unchanged(seen, self._screen_in(frame), boxes):
                raise TargetMovedError
            rig.arm.move(to)
            if not late_frame or is_unchanged(seen, self._screen_in(late_frame()), boxes):
                return
            rig.arm.retreat()
            if not is_unchanged(seen, self._screen_in(rig.next_frame()), boxes):
                raise TargetMovedError
            self._clearance_mm *= 2  # it was the arm that hid them

    def _seconds_until_look(self, to: ArmPoint, top: float) -> float:
        """From now, if the arm starts now. With none to spare, it has to look before it starts."""
        profile, start = self._rig.tracker.profile, self._rig.arm.check_move(to)
        from_y, to_y = profile.screen_to_mm.inverse([start, to])[:, 1].tolist()
        clear_y = top - self._clearance_mm / profile.screen_mm[1]
        if not (profile.optics.locked and from_y < clear_y):  # free optics hunt when the arm comes
            return 0
        # One motor covers both axes' distances.
        whole_mm = abs(to.x - start.x) + abs(to.y - start.y)
        clear_mm = whole_mm * (clear_y - from_y) / (to_y - from_y)
        return _seconds_to_cover(clear_mm) - _FRAME_SLACK_S - self._rig.camera.late_s


def _seconds_to_cover(mm: float) -> float:
    """From rest, at the least."""
    speeding_up_mm = _MM_S**2 / (2 * _MM_S2)
    return math.sqrt(2 * mm / _MM_S2) if mm < speeding_up_mm else (mm + speeding_up_mm) / _MM_S
