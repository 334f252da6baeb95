"""Lock focus and exposure, so that the passing arm does not set them hunting."""

from __future__ import annotations

import math
from collections.abc import Callable

import cv2
from pydantic import BaseModel, Field, FiniteFloat

from physiclaw.camera.camera import Camera
from physiclaw.camera.capture import Capture
from physiclaw.camera.quality import Quality

# How long automatic focus and exposure take to settle.
HUNTING_S = 1.5
# Longest first. Under about 4 ms an OLED's dimming pulses show as bands.
_EXPOSURES_S = (1 / 16, 1 / 24, 1 / 32, 1 / 48, 1 / 64, 1 / 80, 1 / 96, 1 / 120, 1 / 160, 1 / 240)
# A lens that is still focusing smears any longer one.
_LONGEST_UNFOCUSED_S = 1 / 32
# Levels of white: a camera that obeys changes it by more than the first, and a usable exposure
# leaves it above the second. Only this share of the pixels may clip.
_OBEYED, _LEAST_WHITE, _MOST_CLIPPED = 10, 120, 0.02
# A fixed focus has to keep this share of the automatic one's sharpness.
_AS_SHARP = 0.9


class Optics(BaseModel, frozen=True):
    """None means automatic."""

    focus: FiniteFloat | None = None
    exposure_s: FiniteFloat | None = None
    late_s: float = Field(default=0, ge=0, le=2, exclude_if=lambda late: not late)
    """How much later this camera's frames arrive than most cameras' do."""

    @property
    def locked(self) -> bool:
        return self.focus is not None and self.exposure_s is not None

    def apply(self, capture: Capture) -> None:
        capture.set(cv2.CAP_PROP_AUTOFOCUS, float(self.focus is None))
        if self.focus is not None:
            capture.set(cv2.CAP_PROP_FOCUS, self.focus)
        # UvcCapture takes V4L2's values.
        v4l2 = capture.getBackendName() != "DSHOW"
        manual, automatic = (1, 3) if v4l2 else (0, 1)
        capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, manual if self.exposure_s else automatic)
        if self.exposure_s:
            # V4L2 counts in 100 µs, DirectShow in powers of two of a second.
            units = self.exposure_s * 1e4 if v4l2 else math.log2(self.exposure_s)
            capture.set(cv2.CAP_PROP_EXPOSURE, round(units))


def lock(camera: Camera, judge: Callable[[], Quality]) -> Optics:
    """Fix what automatic focus has settled on, and expose white just short of clipping.

    Drivers accept settings that they then ignore, so only the frames are believed.
    """

    def trial(optics: Optics) -> Quality:
        camera.use(optics.apply)
        return judge()

    automatic = judge()
    focus: float | None = camera.use(lambda capture: capture.get(cv2.CAP_PROP_FOCUS))
    if (
        not camera.use(lambda capture: capture.set(cv2.CAP_PROP_AUTOFOCUS, 0))
        or trial(Optics(focus=focus)).sharpness < _AS_SHARP * automatic.sharpness
    ):
        focus = None
    optics = Optics(focus=focus)
    darkest = trial(Optics(focus=focus, exposure_s=_EXPOSURES_S[-1]))
    if abs(darkest.white - automatic.white) > _OBEYED:
        longest_s = _LONGEST_UNFOCUSED_S if focus is None else math.inf
        for exposure_s in (each for each in _EXPOSURES_S if each <= longest_s):
            quality = trial(Optics(focus=focus, exposure_s=exposure_s))
            if quality.clipped <= _MOST_CLIPPED:
                if quality.white > _LEAST_WHITE:
                    optics = Optics(focus=focus, exposure_s=exposure_s)
                break
    camera.use(optics.apply)
    return optics
