"""True error from a camera pixel to a touch, over the whole screen of seeded twins."""

import numpy as np

from benchmarks.rigs import twin_rig, where_tip_would_be, world_of
from benchmarks.sweep import sweep
from physiclaw.calibration.geometry import Affine
from physiclaw.errors import PhysiclawError

GRID = [(x, y) for x in np.linspace(0, 1, 7) for y in np.linspace(0, 1, 15)]


def measure(seed, **changes):
    with twin_rig(seed, calibrate=False, **changes) as wired:
        twin = wired.twin
        try:
            wired.rig.calibrate(wired.helper, lambda _: None)
        except PhysiclawError as error:
            return {"failed": error.reason}
        profile = wired.rig.tracker.profile
        truth = np.array([world_of(twin, x, y) for x, y in GRID])
        pixels = twin.webcam.scene.pixels_of(list(truth), twin.observe().pose)
        millimetres = profile.camera_map.to_mm(pixels)
        # An affine fit to the same evidence: the part of the screen that the page covers.
        page = profile.page_to_screen.inverse(GRID)[:, 1] / profile.page.height
        on_page = (page >= 0) & (page <= 1)
        affine = Affine.fit(pixels[on_page], millimetres[on_page])(pixels)
        noise = np.random.default_rng(seed).normal(0, twin.spec.touch_noise_mm, (len(GRID), 2))

        def errors(aimed, slip=0):
            return np.abs(where_tip_would_be(wired, aimed) + slip - truth).round(3).tolist()

        slip = noise[:, 0] + 1j * noise[:, 1]
        # The coil's firing as the port opens is no tap, and the Shortcut's press is left aside.
        return {
            "taps": len(twin.presses) - twin.spec.fires_on_open - 1,
            "pixel to touch": errors(millimetres, slip),
            "pixel to touch, affine only": errors(affine, slip),
            "pixel to tip": errors(millimetres),
            "screenshot to tip": errors(profile.screen_to_mm(GRID)),
        }


def case(number):
    return {"quiet": measure(number), "noisy": measure(number, touch_noise_mm=0.5)}


if __name__ == "__main__":
    rows = sweep("aim", case, 50, __doc__)
    for name, noise in (("quiet", 0.15), ("noisy", 0.5)):
        passed = [row[name] for row in rows if "failed" not in row[name]]
        taps = [result["taps"] for result in passed]
        print(f"\nTwin, {noise} mm touch noise: {len(passed)} of {len(rows)} calibrated,", end=" ")
        print(f"in {min(taps)} to {max(taps)} taps")
        for key in list(passed[0])[1:]:
            errors = np.concatenate([result[key] for result in passed])
            print(f"  {key:28} p95 {np.percentile(errors, 95):.2f} mm, worst {errors.max():.2f} mm")
        for row in rows:
            if "failed" in row[name]:
                print(f"  seed {row['case']}: {row[name]['failed']}")
