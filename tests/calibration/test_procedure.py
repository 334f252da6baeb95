import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import aim
from benchmarks.bumps import tap_error_mm
from harness.resources import ROOT
from harness.rigs import twin_rig
from physiclaw.calibration.geometry import Affine, CameraMap
from physiclaw.calibration.profile import Profile
from physiclaw.errors import PhysiclawError
from physiclaw.sim.twin import Helper


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 4])
def test_aim_is_true_over_the_whole_screen_in_15_taps(seed):
    result = aim.measure(seed, taps=4)
    assert result["probes"] <= 15
    assert max(result["map from pixels"] + result["map from screenshots"]) < 0.55
    assert max(result["real taps"]) < 0.7


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"touch_noise_mm": 0.5},
        {"touch_loss": 0.2, "stray_touches": 0.3, "x_axis": 1j, "y_axis": 1},
        {"roll_deg": 37, "px_per_mm": 5.8, "lockable_optics": False, "two_step_shortcut": True},
    ],
    ids=["noisy", "missed and stray, mirrored", "any rotation, macOS, two-step"],
)
def test_calibration_survives(changes):
    with twin_rig(5, **changes) as wired:
        twin, handset = wired.twin, wired.twin.spec.handset
        page_bottom = handset.height_pt - handset.toolbar_pt
        assert all(0 < p.real < handset.width_pt for p in twin.presses)
        assert all(handset.status_pt < p.imag < page_bottom for p in twin.presses)
        assert not twin.gantry.hit_frame
        profile = wired.rig.tracker.profile
        assert profile.optics.locked == twin.spec.lockable_optics
        assert (profile.shortcut == "two_step") == twin.spec.two_step_shortcut
        tip = aim.where_tip_would_be(wired, profile.screen_to_mm(aim.GRID))
        assert np.abs(tip - [aim.world_of(twin, *place) for place in aim.GRID]).max() < 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"touch_loss": 1}, "not earthed"),
        ({"belt_slip": 0.04}, "slipping"),
        ({"belt_slip": 0.3}, "slipping"),
        ({"glare": 600, "glare_at": 0j}, "glare"),
        ({"blur_px": 5}, "out of focus"),
        ({"px_per_mm": 15}, "partly out of frame"),
        ({"px_per_mm": 11, "aim": -25j}, "partly out of frame"),
    ],
)
def test_failure_names_its_cause_and_saves_nothing(changes, cause):
    with twin_rig(0, calibrate=False, **changes) as wired:
        with pytest.raises(PhysiclawError, match=f"reason: .*{cause}"):
            wired.rig.calibrate(wired.helper, print)
        handset = wired.twin.spec.handset
        assert all(0 < p.real < handset.width_pt for p in wired.twin.presses)
        assert all(0 < p.imag < handset.height_pt for p in wired.twin.presses)
        assert not (wired.rig.folder / "profile.json").exists()


@pytest.mark.slow
def test_a_missed_check_keeps_the_old_profile_and_distrusts_the_arm(wired):
    saved = (wired.rig.folder / "profile.json").read_bytes()

    def bump_before_the_check(news):
        wired.twin.camera_shift += 3 * news.startswith("3/4")

    with pytest.raises(PhysiclawError, match="a check missed by"):
        wired.rig.calibrate(wired.helper, bump_before_the_check)
    assert (wired.rig.folder / "profile.json").read_bytes() == saved
    assert wired.rig.arm.position is None


def test_walking_away_from_calibration_leaves_the_position_unknown(wired):
    class Quitter(Helper):
        def centre_tip(self):
            super().centre_tip()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wired.rig.calibrate(Quitter(wired.twin), print)
    assert (wired.rig.arm.position, wired.rig.arm.saved.parked) == (None, False)


@pytest.mark.slow
def test_resized_page_restarts_the_fit():
    with twin_rig(0, calibrate=False) as wired:
        said = []

        class Fidget(Helper):
            def place_button(self):
                wired.twin.ios.screen.toolbar_pt = 90
                super().place_button()

        wired.rig.calibrate(Fidget(wired.twin), said.append)
        assert sum("starts again" in news for news in said) == 1
        assert tap_error_mm(wired, 0.3, 0.9) < 1


@given(st.floats(-0.05, 0.2), st.floats(0, 6.28), st.floats(-0.1, 0.1), st.sampled_from([1, -1]))
def test_camera_map_is_recovered_and_inverts(radial, turn, lean, mirror):
    cos, sin = 150 * np.cos(turn), 150 * np.sin(turn)
    truth = CameraMap(
        size=(1920, 1080),
        radial=radial,
        homography=((cos, -sin * mirror, 5), (sin, cos * mirror, 9), (lean, 0, 1)),
    )
    pixels = np.mgrid[500:1500:200, 300:900:150].reshape(2, -1).T.astype(float)
    fit = CameraMap.fit((1920, 1080), pixels, truth.to_mm(pixels))
    far = [(200.0, 150.0), (1800.0, 900.0)]
    assert fit.to_mm(far) == pytest.approx(truth.to_mm(far), abs=0.02)
    assert fit.to_pixels(fit.to_mm(far)) == pytest.approx(np.array(far), abs=0.01)


@given(st.floats(0.1, 9), st.floats(-5, 5), st.floats(-99, 99))
def test_affine_composes_with_its_inverse(scale, shear, shift):
    affine = Affine.of([(shear, scale, shift), (scale, 0, -shift)])
    assert affine.then(affine.inverse)((3, 4))[0] == pytest.approx((3, 4))


SAMPLE = (ROOT / "calibration/sample-profile.json").read_text("utf-8")


def test_shipped_schema_is_current():
    schema = json.loads((ROOT / "calibration/profile.schema.json").read_text("utf-8"))
    assert schema == Profile.model_json_schema()


def test_version_1_profile_opens_whole_however_it_was_saved(tmp_path):
    (tmp_path / "profile.json").write_text("\ufeff" + SAMPLE, "utf-8", newline="\r\n")
    opened = Profile.load(tmp_path).model_dump(mode="json")
    assert json.loads(SAMPLE).items() <= opened.items()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (SAMPLE.replace('"version": 1', '"version": 2'), "version, 2"),
        (SAMPLE[:300], "Invalid JSON"),
        (json.dumps(json.loads(SAMPLE) | {"park_mm": [0, float("nan")]}), "park_mm"),
        (json.dumps(json.loads(SAMPLE) | {"optics": {"focus": float("nan")}}), "focus"),
        (json.dumps(json.loads(SAMPLE) | {"screen_to_mm": [[0, 0, 0]] * 2}), "flat"),
    ],
    ids=["newer", "cut", "nan", "nan focus", "flat"],
)
def test_bad_profile_is_refused_by_its_cause(tmp_path, text, reason):
    (tmp_path / "profile.json").write_text(text)
    with pytest.raises(PhysiclawError, match=reason):
        Profile.load(tmp_path)
