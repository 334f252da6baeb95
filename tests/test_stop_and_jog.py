"""Nothing slow holds up the stop, and Set-up has no way round the gate."""

import threading

import httpx2
import pytest

from benchmarks.rigs import served
from physiclaw import keychain
from physiclaw.control.event_log import EventLog


def test_stop_does_not_wait_for_a_keychain_that_the_console_is_reading(bare, monkeypatch):
    asked, answered, stops = threading.Event(), threading.Event(), []

    def locked_keychain(_):
        asked.set()
        answered.wait(20)
        return ""

    monkeypatch.setattr(keychain, "api_key", locked_keychain)
    monkeypatch.setattr("benchmarks.bare.NoRig.stop", lambda _: stops.append(1), raising=False)
    with served(bare) as url, httpx2.stream("GET", f"{url}/api/console/state") as console:
        try:
            assert asked.wait(10)
            assert httpx2.post(f"{url}/api/stop", timeout=10).status_code == 200
            assert "being looked up" in next(console.iter_lines())
            assert stops
        finally:
            answered.set()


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
    assert next(EventLog.journal(unread.rig.folder).events(newest_first=True))["bare_arm"]
