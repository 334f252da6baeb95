"""Find places beside the screen, nearer than park, where the arm hides nothing."""

from __future__ import annotations

import numpy as np

from physiclaw.arm.arm import Arm
from physiclaw.arm.travel import ArmPoint
from physiclaw.calibration import markers
from physiclaw.calibration.profile import CORNERS, PARK, Profile
from physiclaw.calibration.rectify import rectify
from physiclaw.calibration.tracking import Look
from physiclaw.listing import STATUS_BAR
from physiclaw.vision.change import Imprint
from physiclaw.vision.pictures import Picture

# The gantry's beam runs along one of these two sides, and across the screen from the other.
_SIDES = ([(x, PARK.y) for x in (0.25, 0.55, 0.85)], [(PARK.x, y) for y in (0.3, 0.6, 0.85)])
# Opening the port can drop the stylus, and its tip is 7 mm wide.
_CLEAR_MM = 5.0


def _beside(profile: Profile, place: tuple[float, float]) -> ArmPoint | None:
    """No further along either axis than the arm has to go anyway."""
    to_mm = profile.screen_to_mm
    known = np.array([*to_mm(CORNERS), profile.park])
    rest = ArmPoint(*to_mm(place)[0].clip(known.min(axis=0), known.max(axis=0)).round(2).tolist())
    outside_mm = -to_mm.inverse(rest)[0] * profile.screen_mm
    return rest if outside_mm.max() > _CLEAR_MM else None


def learn(arm: Arm, profile: Profile, look: Look) -> tuple[ArmPoint, ...]:
    def seen(frame: Picture) -> tuple[Imprint, set[int]]:
        screen = rectify(frame, profile.camera_map, profile.screen_to_mm)
        return Imprint.of(screen, profile.button_box), set(markers.find(frame, profile))

    arm.move(profile.park)
    screen, marks = seen(look())
    for side in _SIDES:
        rests: list[ArmPoint] = []
        for rest in filter(None, (_beside(profile, place) for place in side)):
            arm.travel = profile.model_copy(update={"rests_mm": (*rests, rest)}).travel()
            arm.move(rest)
            now, still_seen = seen(look())
            changes = now.changes_since(screen) or ()
            # The clock may have moved on.
            hidden = any(c.bottom > STATUS_BAR or c.top < 0.01 for c in changes)
            if hidden or not marks <= still_seen:
                break
            rests.append(rest)
        if rests:
            break
    arm.move(profile.park)
    arm.travel = profile.model_copy(update={"rests_mm": rests}).travel()
    return tuple(rests)
