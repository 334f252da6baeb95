"""Nothing slow holds up the stop, and Set-up has no way round the gate."""

import threading

import httpx2
import pytest

from harness.commands import refusal, run
from harness.rigs import served
from harness.screens import Buttons
from physiclaw import PhysiclawError, keychain
from physiclaw.journal.history import RunHistory


def test_stop_does_not_wait_for_a_keychain_that_the_console_is_reading(bare, monkeypatch):
    asked, answered, stops = threading.Event(), threading.Event(), []

    def locked_keychain(_):
        asked.set()
        answered.wait(20)
        return ""

    monkeypatch.setattr(keychain, "api_key", locked_keychain)
    monkeypatch.setattr("harness.bare.NoRig.stop", lambda _: stops.append(1), raising=False)
    with served(bare) as url, httpx2.stream("GET", f"{url}/api/console/state") as console:
        try:
            assert asked.wait(10)
            assert httpx2.post(f"{url}/api/stop", timeout=10).status_code == 200
            assert "being looked up" in next(console.iter_lines())
            assert stops
        finally:
            answered.set()


def test_the_bare_arm_does_not_tap_on_a_calibrated_rig(user_dir):
    (user_dir / "profile.json").write_text("{}")
    assert "is calibrated" in refusal(run("arm", "--port", user_dir / "none", "tap", "1", "1"))[1]


@pytest.mark.parametrize("rows", [("Pay $500",), ("Send $500.00",), ("Delete account",)])
def test_the_code_that_works_the_owners_thread_presses_nothing_risky(bare, rows):
    page, lease = Buttons(bare.ios, *rows), bare.take_chat_lease()
    with pytest.raises(PhysiclawError, match="needs approval"):
        bare.call("tap", {"label": rows[0]}, lease=lease)
    assert (page.pressed, bare.approvals()) == ([], {})


def test_that_code_opens_a_thread_whatever_the_owner_is_called(bare):
    page = Buttons(bare.ios, "Ola Nordmann")
    bare.call("tap", {"label": "Ola Nordmann"}, lease=bare.take_chat_lease())
    assert page.pressed == ["Ola Nordmann"]


@pytest.mark.slow
def test_set_up_does_not_fire_the_stylus_at_a_calibrated_phone(unread):
    twin, presses = unread.twin, len(unread.twin.presses)
    with served(unread) as url:

        def jog(**move):
            return httpx2.post(f"{url}/api/console/jog", json=move)

        assert "is calibrated" in jog(x=5, tap=True).json()["reason"]
        unread.gate.call("pause", {})
        before = twin.gantry.position
        assert ("paused" in jog(x=1).json()["reason"], twin.gantry.position) == (True, before)
        unread.gate.call("resume", {})
        assert (jog(x=1).status_code, len(twin.presses)) == (200, presses)
    assert RunHistory(unread.rig.folder).outlines()[-1].bare_arm
