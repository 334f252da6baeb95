"""Find places beside the screen, nearer than park, where the arm hides nothing."""

from __future__ import annotations

from physiclaw.arm.arm import Arm
from physiclaw.arm.travel import ArmPoint
from physiclaw.calibration import markers
from physiclaw.calibration.profile import PARK, Profile
from physiclaw.calibration.tracking import Look
from physiclaw.listing import PHONE
from physiclaw.vision.change import PixelMap
from physiclaw.vision.pictures import Picture

# The gantry's beam runs along one of these two sides, and across the screen from the other.
_SIDES = ([(x, PARK.y) for x in (0.25, 0.55, 0.85)], [(PARK.x, y) for y in (0.3, 0.6, 0.85)])
# Of the screen's height. The clock is further down, so a change above this is the arm.
_TOP_EDGE = 0.01


def learn(arm: Arm, profile: Profile, look: Look) -> tuple[ArmPoint, ...]:
    def seen(frame: Picture) -> tuple[PixelMap, set[int]]:
        screen = profile.screen_in(frame)
        return PixelMap.of(screen, profile.button_box), set(markers.find(frame, profile))

    arm.move(profile.park)
    screen, marks = seen(look())
    for side in _SIDES:
        rests: list[ArmPoint] = []
        for rest in map(profile.screen_to_mm.to_arm, side):
            arm.travel = profile.model_copy(update={"rests_mm": (*rests, rest)}).travel()
            arm.move(rest)
            now, still_seen = seen(look())
            changes = now.changes_since(screen) or ()
            # The clock may have moved on.
            hidden = any(c.bottom > PHONE.status_bar or c.top < _TOP_EDGE for c in changes)
            if hidden or not marks <= still_seen:
                break
            rests.append(rest)
        if rests:
            break
    arm.move(profile.park)
    arm.travel = profile.model_copy(update={"rests_mm": rests}).travel()
    return tuple(rests)
