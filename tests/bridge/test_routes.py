"""curl stands in for the Shortcuts."""

import http.client
import shutil
import subprocess
import time

import numpy as np
import pytest

from harness.resources import missing
from physiclaw.bridge.bridge import Bridge
from physiclaw.bridge.routes import MAX_UPLOAD_BYTES, listening
from physiclaw.clock import Clock
from physiclaw.vision.pictures import encode

PNG = encode(np.zeros((8, 8, 3), "B"))
UPLOAD, CLIPBOARD = "/api/bridge/screenshot", "/api/bridge/clipboard"


def curl(url, *options, body=b""):
    if not shutil.which("curl"):
        missing("curl")
    command = ["curl", "-s", "--noproxy", "*", "-w", "%{http_code}", *options, url]
    output = subprocess.run(command, input=body, capture_output=True, timeout=30).stdout
    return int(output[-3:]), output[:-3]


def post(url, body):
    return curl(url, "--data-binary", "@-", body=body)[0]


@pytest.fixture
def bridge(tmp_path):
    with listening(bridge := Bridge(tmp_path, Clock()), "127.0.0.1", 0):
        yield bridge


def test_each_wrong_upload_gets_its_documented_status(bridge, tmp_path):
    url = bridge.urls[0] + UPLOAD
    with bridge.expecting_upload() as upload:
        assert post(url, PNG) == post(f"{url}?token=wrong", PNG) == 403
        assert curl(bridge.page_urls()[0])[0] == 200  # pairs this address
        assert post(url, b"") == curl(url, "-F", "note=no file")[0] == 400
        assert post(url, b"<html>") == 415
        assert post(url, PNG + bytes(MAX_UPLOAD_BYTES)) == 413
        assert upload.data is None
        assert curl(url, "-F", "file=@-;filename=a.png", body=PNG)[0] == 200
        assert post(url, PNG) == 403
    assert upload.data == PNG
    assert post(url, PNG) == 403
    assert Bridge(tmp_path, Clock()).pairing.is_phone("127.0.0.1")


def test_an_upload_that_outlasts_its_request_answers_no_later_one(bridge):
    connection = http.client.HTTPConnection(bridge.urls[0].removeprefix("http://"))
    with bridge.expecting_upload():
        headers = {"Content-Length": str(len(PNG))}
        connection.request("POST", f"{UPLOAD}?token={bridge.pairing.token}", PNG[:9], headers)
        time.sleep(1)
    with bridge.expecting_upload() as later:
        connection.send(PNG[9:])
        assert (connection.getresponse().status, later.data) == (409, None)
    connection.close()


def test_clipboard_is_served_only_to_the_phone_and_only_while_offered(bridge):
    url = bridge.urls[0] + CLIPBOARD
    with bridge.offering("你好 <b>😀") as offer:
        assert (curl(url)[0], offer.fetched) == (403, False)
        curl(bridge.page_urls()[0])
        assert (curl(url), offer.fetched) == ((200, "你好 <b>😀".encode()), True)
    assert curl(url) == (204, b"")


def test_the_phones_port_serves_nothing_else(bridge):
    for path, status in (("/bridge", 403), ("/api/status", 404), ("/mcp", 404), ("/docs", 404)):
        assert curl(bridge.urls[0] + path)[0] == status


@pytest.mark.slow
@pytest.mark.parametrize("two_step", [False, True], ids=["one tap", "two steps"])
def test_curl_answers_a_screenshot_as_either_shortcut(wired, two_step):
    ios, tracker, used = wired.twin.ios, wired.rig.tracker, []
    tracker.profile = tracker.profile.model_copy(
        update={"shortcut": "two_step" if two_step else "one_tap"}
    )

    def upload():
        ios.online(
            lambda: used.append(post(wired.rig.bridge.urls[0] + UPLOAD, encode(ios.screenshot())))
        )

    ios.shortcuts.single_tap = (lambda: used.append("saved")) if two_step else upload
    ios.shortcuts.double_tap = upload
    assert '"Settings"' in wired.gate.call("screenshot", {}).text
    assert used == ["saved"] * two_step + [200]
