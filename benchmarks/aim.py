"""Calibrate seeded twins, tap words all over their screens, and measure where each touch lands.

Each tap is named by its label, and goes through camera, OCR, calibration, serial and gantry.
"""

import random
from contextlib import suppress

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.sweep import sweep
from harness.rigs import twin_rig, where_tip_would_be, world_of
from physiclaw.calibration.geometry import Affine
from physiclaw.errors import PhysiclawError
from physiclaw.sim.ios.canvas import font
from physiclaw.sim.ios.screen import Screen

GRID = [(x, y) for x in np.linspace(0, 1, 7) for y in np.linspace(0, 1, 15)]
WORDS = ("ASH", "ELM", "OAK", "YEW", "FIR", "BOX", "PEAR", "PINE", "LIME", "PLUM")


class Words(Screen):
    """One word to a line, from under the status bar to the home bar, and out to both sides."""

    def __init__(self, ios, pick):
        super().__init__(ios)
        handset, words = ios.handset, pick.sample(WORDS, len(WORDS))
        lines = np.linspace(handset.status_pt + 12, handset.height_pt - 30, len(words)).tolist()
        self.places = {}
        for word, y in zip(words, lines, strict=True):
            place = complex(pick.uniform(34, handset.width_pt - 34), y)
            self.places[word] = place + 100 if abs(place - ios.button) < 70 else place

    def draw(self, canvas):
        canvas.status_bar(self.ios.time_of_day)
        for word, place in self.places.items():
            canvas.text(place.real, place.imag, word, at="m")

    def centre_of_ink(self, word):
        scale, paper = self.ios.handset.scale, Image.new("L", (400, 400))
        ImageDraw.Draw(paper).text((200, 200), word, 255, font(17 * scale, False), "mm")
        left, top, right, bottom = paper.getbbox()
        return self.places[word] + complex(left + right - 400, top + bottom - 400) / 2 / scale


def tap_errors(wired, count):
    """Millimetres from the middle of each word to its touch. A refused tap has None."""
    twin, errors = wired.twin, []
    twin.ios.stack = [page := Words(twin.ios, random.Random(twin.spec.seed))]
    twin.ios.refresh()
    twin.clock.sleep(5)
    for word in WORDS[:count]:
        twin.ios.touches.clear()
        with suppress(PhysiclawError):
            wired.gate.call("tap", {"label": word})
        wanted = twin.to_world(page.centre_of_ink(word))
        touches = [round(abs(world_of(twin, *touch) - wanted), 3) for touch in twin.ios.touches]
        errors += touches or [None]
    return errors


def mapping_errors(wired):
    """With no tap: how far off the maps alone are, at each point of `GRID`."""
    twin, profile = wired.twin, wired.rig.tracker.profile
    truth = np.array([world_of(twin, x, y) for x, y in GRID])
    pixels = twin.webcam.scene.pixels_of(list(truth), twin.observe().pose)
    millimetres = profile.camera_map.to_mm(pixels)
    # An affine fit to the same evidence: the part of the screen that the page covers.
    page = profile.page_to_screen.inverse(GRID)[:, 1] / profile.page.height
    on_page = (page >= 0) & (page <= 1)
    aims = {
        "map from pixels": millimetres,
        "map from pixels, affine only": Affine.fit(pixels[on_page], millimetres[on_page])(pixels),
        "map from screenshots": profile.screen_to_mm(GRID),
    }
    return {
        name: np.abs(where_tip_would_be(wired, aimed) - truth).round(3).tolist()
        for name, aimed in aims.items()
    }


def measure(seed, taps=10, **changes):
    with twin_rig(seed, calibrate=False, **changes) as wired:
        twin = wired.twin
        try:
            wired.rig.calibrate(wired.helper, lambda _: None)
        except PhysiclawError as error:
            return {"failed": error.reason}
        # The coil's firing as the port opens is no tap, and the Shortcut's press is left aside.
        probes = len(twin.presses) - twin.spec.fires_on_open - 1
        return {"probes": probes, **mapping_errors(wired), "real taps": tap_errors(wired, taps)}


def case(number):
    return {"quiet": measure(number), "noisy": measure(number, 4, touch_noise_mm=0.5)}


if __name__ == "__main__":
    rows = sweep("aim", case, 50, __doc__)
    for name, noise in (("quiet", 0.15), ("noisy", 0.5)):
        passed = [row[name] for row in rows if "failed" not in row[name]]
        probes = [result["probes"] for result in passed]
        print(f"\nTwin, {noise} mm touch noise: {len(passed)} of {len(rows)} calibrated,", end=" ")
        print(f"in {min(probes)} to {max(probes)} taps (median {np.median(probes):.0f})")
        for key in list(passed[0])[1:]:
            every = [error for result in passed for error in result[key]]
            errors = [error for error in every if error is not None]
            print(
                f"  {key:28} p95 {np.percentile(errors, 95):.2f} mm, worst {max(errors):.2f} mm, "
                f"of {len(errors)}; {len(every) - len(errors)} refused"
            )
        for row in rows:
            if "failed" in row[name]:
                print(f"  seed {row['case']}: {row[name]['failed']}")
