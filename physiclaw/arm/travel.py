"""Places that the stylus can be, and those where it may go."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

# Places this near each other differ only by rounding.
SAME_PLACE_MM = 0.01


class ArmPoint(NamedTuple):
    """Millimetres along the arm's own axes."""

    x: float
    y: float


class Travel:
    """The convex hull of some points, so that a straight move between two of them stays inside."""

    def __init__(self, points: Iterable[ArmPoint]) -> None:
        self._hull = cv2.convexHull(np.array(list(points), np.float32))

    @classmethod
    def around_origin(cls, reach_mm: float) -> Travel:
        return cls(ArmPoint(x, y) for x in (-reach_mm, reach_mm) for y in (-reach_mm, reach_mm))

    def __contains__(self, point: ArmPoint) -> bool:
        return cv2.pointPolygonTest(self._hull, (point.x, point.y), True) > -SAME_PLACE_MM
