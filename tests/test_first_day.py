"""What an owner meets on the rig's first day."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from physiclaw.bridge import addresses
from physiclaw.bridge.bridge import Bridge
from physiclaw.bridge.routes import phone_app
from physiclaw.calibration.shortcut import take_screenshot
from physiclaw.camera.optics import lock
from physiclaw.clock import Clock
from physiclaw.errors import ShortcutError
from physiclaw.tasks import watch_loop

ADAPTERS = {
    "Hyper-V Virtual Ethernet Adapter": "172.20.0.1",
    "VirtualBox Host-Only Ethernet Adapter": "10.0.2.1",
    "bridge100": "192.168.0.1",
    "utun4": "10.8.0.2",
    "Wi-Fi": "192.168.7.20",
}


@pytest.mark.parametrize(
    ("default", "first"),
    [("", "192.168.7.20"), ("10.8.0.2", "192.168.7.20"), ("172.20.0.1", "172.20.0.1")],
)
def test_the_default_routes_address_comes_first_unless_it_is_a_vpns(monkeypatch, default, first):
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in ADAPTERS.items()
    ]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: found)
    monkeypatch.setattr(addresses, "_on_default_route", lambda: default)
    assert addresses.lan_addresses()[0] == first


def test_the_shortcuts_urls_work_from_a_new_address_and_after_a_restart(tmp_path):
    url = Bridge(tmp_path, Clock()).shortcut_urls("")["clipboard"]
    phone = TestClient(phone_app(Bridge(tmp_path, Clock())))
    assert [phone.get(each).status_code for each in (url, url.partition("?")[0])] == [204, 403]


def test_exposure_is_capped_where_focus_cannot_be_locked():
    applied = []

    def use(job):
        applied.extend([job.__self__] if hasattr(job, "__self__") else [])
        return False

    def judge():
        is_darkest = applied and (applied[-1].exposure_s or 1) < 1 / 200
        return SimpleNamespace(white=40 if is_darkest else 200, clipped=0, sharpness=2)

    assert lock(SimpleNamespace(use=use), judge).exposure_s == 1 / 32


@pytest.mark.parametrize(("kind", "seconds"), [("one_tap", 30), (None, 60)])
def test_an_upload_is_waited_for_as_long_as_owners_need(tmp_path, kind, seconds):
    waits, idle = [], lambda *_: None
    arm = SimpleNamespace(
        tap=idle, double_tap=idle, retreat=idle, wait_for=lambda _, s: waits.append(s)
    )
    with pytest.raises(ShortcutError):
        take_screenshot(arm, Bridge(tmp_path, Clock()), None, kind)
    assert waits[-1] == seconds


@pytest.mark.parametrize("height", [0.25, 0.4, 0.56])
def test_the_swipe_back_keeps_clear_of_assistive_touch(bare, height):
    bare.ios.button = complex(39, height * bare.ios.handset.height_pt)
    bare.ios.launch("Settings")
    bare.call("go_back", {})
    assert abs(bare.ios.touches[-1][1] - height) > 0.1


def test_a_menu_is_held_for_as_long_as_owners_hold_it(bare):
    motions, act = [], bare.phone.act
    bare.phone.act = lambda motion: (motions.append(motion), act(motion))[1]
    bare.call("open_app", {"name": "Notes"})
    bare.call("tap", {"label": "New note"})
    bare.call("type_text", {"text": "tea"})
    assert [m.hold_s for m in motions if getattr(m, "kind", "") == "long_press"] == [1.2]


@pytest.mark.parametrize("is_able", [True, False])
def test_a_watch_keeps_the_computer_awake_or_says_that_it_cannot(monkeypatch, is_able):
    asked, told = [], []

    def running(**_):
        asked.append(True)
        return nullcontext(SimpleNamespace(active=is_able))

    monkeypatch.setattr(watch_loop.keep, "running", running)
    loop = SimpleNamespace(_terms=True, _tell=told.append, _run=lambda: None)
    watch_loop.WatchLoop.run(loop)
    assert (asked, bool(told)) == ([True], not is_able)
