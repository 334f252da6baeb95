"""Fit the page to millimetres by tapping it."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np

from physiclaw.arm.arm import Arm
from physiclaw.arm.travel import ArmPoint, Travel
from physiclaw.bridge.page import Page, PagePoint, PageSize
from physiclaw.calibration.geometry import Affine, distances, points
from physiclaw.calibration.profile import CORNERS, PARK
from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError

FIRST_REACH_MM = 15
_FIRST = [(-11, -11), (11, -11), (11, 11), (-11, 11), (0, -12), (12, 0), (0, 12), (-12, 0)]
# Fractions of the page. They keep clear of the browser's bars, and of the floating button.
_WIDE = [(0.2, 0.8), (0.8, 0.15), (0.2, 0.05), (0.8, 0.05), (0.8, 0.85), (0.8, 0.95), (0.2, 0.95)]
_MORE = [(x, y) for y in (0.12, 0.3, 0.7, 0.88) for x in (0.22, 0.5, 0.78)]
# iPhones have 6.0 to 6.6 CSS pixels to the millimetre, and Android phones about 5 to 6.5.
_PIXELS_PER_MM = 4.5, 8.0
# A page's pixels are square, so its two scales differ by less than this factor.
_SQUARE = 1.2
# A touch is left out of the fit if it is off by this much, and by this many times the median.
_OUTLIER_MM, _OUTLIER_TIMES = 0.8, 3.5
# A touch further than this from where it was expected is somebody else's.
_STRAY_MM = 5.0
# Touches of one place lie within the first of each other. A mean drift over the second is a slip.
SAME_TOUCH_MM, _DRIFT_MM = 1.5, 1.4
# After the first many taps, silence means that the glass feels none, and so do touches at fewer
# places. Later it may miss the second many.
_ENOUGH_TAPS, _MOST_MISSED = 6, 2
# Above this scatter, taps are repeated and averaged.
QUIET_MM = 0.26
_REPORT_S = 1.5
GOOD_GUESS_MM = 1.0

Pair = tuple[ArmPoint, PagePoint]


class ResizedError(Exception):
    """The page changed size, so what was measured on it no longer holds."""


def page_corners(size: PageSize) -> np.ndarray:
    return points(CORNERS * (size.width, size.height))


def _fit(pairs: list[Pair]) -> Affine:
    """From the page to millimetres. It is fitted the other way, as the noise is in the touches."""
    return Affine.fit([mm for mm, _ in pairs], [touch for _, touch in pairs]).inverse


def _residuals(fit: Affine, pairs: list[Pair]) -> np.ndarray:
    return distances(fit([touch for _, touch in pairs]), [mm for mm, _ in pairs])


def _agreeing(pairs: list[Pair]) -> list[Pair]:
    """Four taps at different places that a flat, square, phone-sized page would explain."""
    for four in map(list, combinations(pairs, 4)):
        try:
            fit = _fit(four) if len({mm for mm, _ in four}) == len(four) else None
        except ValueError:
            continue
        if fit and _residuals(fit, four).max() < 1:
            low, high = 1 / np.linalg.svd(fit.linear, compute_uv=False)
            if _PIXELS_PER_MM[0] < low and high < min(_PIXELS_PER_MM[1], _SQUARE * low):
                return four
    return []


class Prober:
    """Taps the page and hears where it was touched."""

    def __init__(self, arm: Arm, page: Page, size: PageSize, clock: Clock) -> None:
        self._arm, self._page, self.size, self._clock = arm, page, size, clock
        self.pairs: list[Pair] = []
        self.scatter_mm = self.guess_off_mm = 0.0

    def check_size(self) -> None:
        if (size := self._page.size) is None:
            raise PhysiclawError(
                "calibration",
                "the phone's page was closed",
                "Keep the browser in front and the screen on, and calibrate again.",
            )
        if size != self.size:
            raise ResizedError

    def touches(self, at: ArmPoint) -> list[PagePoint]:
        """Every touch reported around one tap."""
        self._arm.move(at)
        self.check_size()
        self._page.touches.clear()
        self._arm.tap(at)
        self._clock.wait_for(lambda: self._page.touches, _REPORT_S)
        self._clock.sleep(0.1)  # the first touch to arrive may be a stray one
        self.check_size()
        return list(self._page.touches)

    def touch(self, at: ArmPoint, to_mm: Affine) -> PagePoint | None:
        """The touch that a tap made, tapping again if the glass missed it."""
        astray: list[PagePoint] = []
        for _ in range(3):
            heard = sorted(self.touches(at), key=lambda touch: math.dist(to_mm.to_arm(touch), at))
            if heard and math.dist(to_mm.to_arm(heard[0]), at) < _STRAY_MM:
                return heard[0]
            # Strays do not come twice at one place: the tip really is there.
            if any(distances(to_mm(a), to_mm(b))[0] < SAME_TOUCH_MM for a in heard for b in astray):
                raise slipping()
            astray += heard
        return None

    def fit(self, guess: Affine | None = None) -> Affine:
        """From the page to millimetres, starting with the tip near the page's centre at (0, 0).

        A `guess` never aims a tap. If taps at the corners bear it out, it saves the other taps.
        """
        self._arm.travel = Travel.around_origin(FIRST_REACH_MM)
        fit = _fit(self._first_taps())
        if guess:
            fit = self._tap_across(fit, _WIDE[:2] + _WIDE[2::3])
            gaps = guess([touch for _, touch in self.pairs]) - [mm for mm, _ in self.pairs]
            self.guess_off_mm = float(distances(gaps, gaps.mean(axis=0)).max())
            if self.guess_off_mm < GOOD_GUESS_MM and self.scatter_mm <= QUIET_MM:
                return fit
        fit = self._tap_across(fit, _WIDE)
        if self.scatter_mm > QUIET_MM:
            fit = self._tap_across(fit, _MORE)
            self._check_for_drift(fit)
        return fit

    def _first_taps(self) -> list[Pair]:
        heard: list[Pair] = []
        for number, (x, y) in enumerate(_FIRST * 2, 1):
            heard += [(ArmPoint(x, y), touch) for touch in self.touches(ArmPoint(x, y))[:2]]
            if four := _agreeing(heard):
                self.pairs = four
                return four
            if number >= _ENOUGH_TAPS and not heard:
                break
        if len({mm for mm, _ in heard}) < _ENOUGH_TAPS:
            raise unfelt()
        raise PhysiclawError(
            "calibration",
            "the touches do not follow the arm: a belt may be slipping, or the steps/mm are wrong",
            "Tighten the belts and the pulleys' screws, and run `physiclaw firmware check`.",
        )

    def _tap_across(self, fit: Affine, places: list[tuple[float, float]]) -> Affine:
        width, height = self.size.width, self.size.height
        missed = 0
        for x, y in places:
            self._allow_page(fit)
            at = fit.to_arm((x * width, y * height))
            if touch := self.touch(at, fit):
                self.pairs.append((at, touch))
                fit = _fit(self.pairs)
            elif (missed := missed + 1) > _MOST_MISSED:
                raise unfelt()
        # A stray that came close to a missed tap stands out once there are enough good ones.
        for _ in range(2):
            errors = _residuals(fit, self.pairs)
            if errors.max() > max(_OUTLIER_MM, _OUTLIER_TIMES * float(np.median(errors))):
                del self.pairs[int(errors.argmax())]
                fit = _fit(self.pairs)
        errors = _residuals(fit, self.pairs)
        self.scatter_mm = math.sqrt(errors @ errors / (2 * len(errors) - 6))
        self._allow_page(fit)
        return fit

    def _allow_page(self, fit: Affine) -> None:
        corners = [*page_corners(self.size), self.clear_of_page()]
        self._arm.travel = Travel([self._arm.position or ArmPoint(0, 0), *map(fit.to_arm, corners)])

    def clear_of_page(self) -> PagePoint:
        """Where to park while the page's place on the screen is not yet known."""
        return PagePoint(PARK.x * self.size.width, PARK.y * self.size.height)

    def _check_for_drift(self, fit: Affine) -> None:
        """Scatter comes from a soft tip, which is harmless, or from lost motion, which adds up."""
        before = self.pairs[:4]
        again = [(at, self.touch(at, fit), old) for at, old in before]
        drifts = np.array([fit(new)[0] - fit(old)[0] for _, new, old in again if new])
        if len(drifts) and np.linalg.norm(drifts.mean(axis=0)) > _DRIFT_MM:
            raise slipping()


def slipping() -> PhysiclawError:
    return PhysiclawError(
        "calibration",
        "the tip no longer lands where it did: a belt is slipping, or the phone is sliding",
        "Tighten the belts and the pulleys' screws, and fix the phone to the bed.",
    )


def unfelt() -> PhysiclawError:
    return PhysiclawError(
        "calibration",
        "the phone does not feel the taps: the stylus is not earthed, or does not reach the glass",
        "Connect the solenoid's housing to a true earth (not the board's GND), check the tip's "
        "height, and start with it over the page's centre.",
    )
