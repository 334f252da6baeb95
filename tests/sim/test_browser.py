"""A real browser on the twin. The page's DOM is the judge."""

import json
import socket
import time
from contextlib import closing, contextmanager
from urllib.parse import quote

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse

from benchmarks import kits, miniwob, model_play, pages
from benchmarks.web import framework7
from benchmarks.web.chores import chores
from benchmarks.web.episodes import episodes
from benchmarks.web.site import site
from harness.agents import agent_for
from harness.commands import refusal, run, serving, until
from harness.resources import missing
from harness.rigs import restarted_rig, served, twin_rig, without_perception
from harness.scripted import Scripted, call, finish
from physiclaw import PhysiclawError, connect
from physiclaw.clock import Clock
from physiclaw.hosting import hosted
from physiclaw.sim.browser import launch
from physiclaw.sim.browser.browser import Browser
from physiclaw.sim.browser.launch import installed_chromium
from physiclaw.sim.spec import RigSpec
from physiclaw.sim.twin import Twin
from physiclaw.vision.pictures import decode

HEAD = '<meta charset=utf-8><meta name=viewport content="width=device-width,initial-scale=1">'


@pytest.fixture(scope="module")
def chromium():
    if not launch.installed_chromium():
        missing("Chromium on the PATH")


@pytest.fixture(scope="module")
def rig(chromium):
    with restarted_rig(0, settings=kits.UNASKED) as wired:
        yield wired


@pytest.fixture
def blind(rig):
    """Gestures go through the arm, and nothing is read."""
    return without_perception(rig)


def show(wired, html):
    wired.twin.open(f"data:text/html,{quote(HEAD + html)}")
    return wired.twin.browser.evaluate


def at(x, y):
    return {"bbox": [(x - 2) / 393, (y - 2) / 852, (x + 2) / 393, (y + 2) / 852]}


def press(wired, words):
    """Tap something that the twin's iOS has drawn."""
    until(lambda: words in [label for _, label, _ in wired.twin.ios.drawn])
    wired.gate.call("tap", {"label": words})


@contextmanager
def recording(html):
    """Serves one page. Yields its address, and each request with its body."""
    app, requests = FastAPI(), []

    @app.api_route("/{path:path}", methods=["GET", "POST"])
    async def answer(path: str, request: Request):
        requests.append((path, await request.body()))
        return HTMLResponse(html)

    with hosted(app, "127.0.0.1", 0) as port:
        yield f"http://127.0.0.1:{port}", requests


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" HTTPS://example.org/a b\n", "HTTPS://example.org/a b"),
        ("localhost:3000/cart?x=1", "http://localhost:3000/cart?x=1"),
        ("127.0.0.1", "http://127.0.0.1"),
        ("javascript:alert(1)", None),
        ("chrome://settings", None),
        ("missing.html", None),
        ("", None),
        ("a\0b" * 200, None),
    ],
)
def test_an_address_as_typed(typed, url):
    if url:
        assert launch.address_of(typed) == url
    else:
        with pytest.raises(PhysiclawError, match="neither a web address nor a file"):
            launch.address_of(typed)


def test_a_files_path_is_an_address(tmp_path):
    (path := tmp_path / "我的 page#1.html").touch()
    assert launch.address_of(str(path)) == path.as_uri()


@pytest.mark.slow
def test_without_chromium_the_message_says_how_to_get_it(tmp_path, user_dir):
    nowhere = {"PATH": tmp_path, "PLAYWRIGHT_BROWSERS_PATH": tmp_path}
    done = run("serve", "--sim-url", "http://127.0.0.1:1", **nowhere)
    assert (refusal(done)[0], "playwright install chromium" in done.stderr) == ("browser", True)
    assert not (user_dir / "sim").exists()


@pytest.mark.slow
def test_a_framework7_page_is_worked_by_the_commands(chromium, user_dir):
    with recording("") as (listener, reports):
        script = f"""setInterval(() => navigator.sendBeacon("{listener}", JSON.stringify({{
            name: document.querySelector("#name").value,
            scrolled: document.querySelector(".page-content").scrollTop,
            dialog: document.querySelector(".dialog-text")?.textContent }})), 500);"""
        body = f"""<div class="list list-strong inset"><ul><li>{framework7.field("Name", "Who")}
            </li></ul></div><div class="block" style="height: 1500px"><a class="button button-fill"
            onclick="app.dialog.alert('Welcome')">Greet</a></div>"""
        html = {"": framework7.page("Guests", body, script=script), "next": HEAD + "<p>" * 2}
        html["next"] += '<h1 style="margin-top: 100px">Another page</h1>'
        with site(html, framework7.PACKAGES) as url, serving(user_dir, "--sim-url", url) as http:

            def command(*words):
                return run(*words, PHYSICLAW_URL=http.base_url).stdout

            def dom(key):
                return json.loads(reports[-1][1]).get(key)

            assert '[text] "Guests"' in command("peek")
            assert ": verified" in command("type_text", "你好 Ann", "--into", "Who")
            until(lambda: dom("name") == "你好 Ann")
            command("tap", "Greet")
            until(lambda: dom("dialog") == "Welcome")
            command("tap", "OK")
            command("swipe", "0.4,0.55,0.5,0.6", "up")
            until(lambda: dom("scrolled") > 200 and not dom("dialog"))

            touches = http.get("/sim/state").json()["touches"]
            with socket.socket() as deaf:
                deaf.bind(("127.0.0.1", 0))
                for bad in (f"127.0.0.1:{deaf.getsockname()[1]}", "javascript:1", 5):
                    assert http.post("/sim/open", json={"url": bad}).status_code == 422
            assert http.get("/sim/state").json()["url"] == f"{url}/"
            assert http.post("/sim/open", json={"url": f"{url}/next"}).json()["touches"] == touches
            assert '"Another page"' in command("peek")


@pytest.mark.slow
def test_the_page_feels_the_stylus_with_its_path_and_timing(blind):
    evaluate = show(
        blind,
        """<body style="height: 9000px"><input id=level type=range value=20
        style="position: fixed; left: 20px; top: 190px; width: 300px; height: 20px; margin: 0">
        <script>felt = []; for (const kind of ["touchstart", "touchmove", "touchend", "click"])
        addEventListener(kind, (e) => felt.push([kind, e.isTrusted, e.timeStamp,
            (e.changedTouches?.[0] ?? e).clientY]))</script>""",
    )
    assert evaluate("[innerWidth, innerHeight, devicePixelRatio]") == [393, 852, 3]
    for tool, held_ms in (("tap", 65), ("long_press", 1265)):
        blind.gate.call(tool, at(150, 500))
        down, up, *rest = evaluate("felt.splice(0)")
        assert (down[:2], up[0]) == (["touchstart", True], "touchend")
        assert (up[2] - down[2], down[3]) == pytest.approx((held_ms, 500), abs=15)
        assert [each[0] for each in rest] == (["click"] if tool == "tap" else [])

    blind.gate.call("swipe", at(150, 700) | {"direction": "up", "size": "l", "speed": "fast"})
    heights = [y for kind, _, _, y in evaluate("felt.splice(0)") if kind == "touchmove"]
    assert (len(heights) > 2, heights == sorted(heights, reverse=True)) == (True, True)
    # A busy Chromium scrolls some frames after the touches.
    until(lambda: evaluate("scrollY") > 400)
    blind.gate.call("swipe", at(85, 200) | {"direction": "right", "speed": "slow"})
    assert int(evaluate("level.value")) == pytest.approx(62, abs=3)

    evaluate("felt.length = 0")
    blind.gate.call("home_screen", {})
    assert blind.twin.ios.screen.title == "Home"
    assert "touchend" not in [kind for kind, *_ in evaluate("felt")]


@pytest.mark.slow
def test_the_pages_time_is_the_twins(rig):
    evaluate, clock = show(rig, ""), rig.twin.clock
    before, start = clock.now(), evaluate("performance.now()") / 1000
    clock.sleep(1.5)
    lasted = evaluate("performance.now()") / 1000 - start
    assert 1.49 <= lasted <= clock.now() - before + 0.01


@pytest.mark.slow
def test_ios_supplies_keys_the_paste_menu_lists_and_alerts(blind):
    evaluate = show(
        blind,
        """<style>body > * { position: fixed; left: 20px; width: 250px; height: 40px }</style><body>
        <select id=colour style="top: 100px"><option>Red<option>Blue</select>
        <button style="top: 200px" onclick="sure = confirm('Sure?')"></button>
        <input id=words style="top: 760px" onpaste="pasted = true">""",
    )
    blind.gate.call("tap", at(100, 780))
    press(blind, "k")
    blind.twin.ios.clipboard = "中文"
    blind.gate.call("long_press", at(200, 516 - 31))  # the page has slid up, above the keyboard
    press(blind, "Paste")
    press(blind, "Done")
    blind.gate.call("tap", at(100, 120))
    press(blind, "Blue")
    blind.gate.call("tap", at(100, 220))
    press(blind, "Cancel")
    assert evaluate("[words.value, pasted, colour.value, sure]") == ["k中文", True, "Blue", False]


@pytest.mark.slow
def test_the_browser_loads_only_what_the_page_asks_for(chromium, tmp_path, monkeypatch):
    logging = f"--log-net-log={tmp_path / 'net.json'}"
    monkeypatch.setattr(launch, "_ARGUMENTS", (*launch._ARGUMENTS, logging))
    with recording("<img src=a.png><input>") as (url, requests), restarted_rig(0) as wired:
        wired.twin.open(url)
        time.sleep(2)
    assert [path for path, _ in requests] == ["", "a.png"]
    log = json.loads((tmp_path / "net.json").read_bytes())
    kinds = log["constants"]["logEventTypes"]
    watched = kinds["TCP_CONNECT_ATTEMPT"], kinds["HOST_RESOLVER_MANAGER_JOB"]
    events = [event.get("params", {}) for event in log["events"] if event["type"] in watched]
    assert {e.get("address") or e.get("host") for e in events} - {None} == {url[7:]}


@pytest.mark.slow
def test_controls_on_a_kits_dark_page_are_hit_and_a_wrong_one_would_be_told(rig):
    with kits.kit_site("ionic", "menu") as url:
        result = kits.judge(rig, url, dark=True, most_taps=3)
        assert [tap["outcome"] for tap in result["taps"]] == ["hit"] * 3
        assert kits.tap(rig, -1, "Albums")["outcome"] == "WRONG"
    rig.twin.ios.switches["Dark Mode"] = False


@pytest.mark.slow
def test_miniwob_scores_whoever_calls_the_tools(rig):
    with episodes(rig.twin) as games:
        routes, rows = miniwob.episode_routes(games, ["click-test-2"] * 3, 0, lambda _: None)
        with served(rig, routes=routes) as url:
            phone = connect(url)
            for label in ("ONE", "TWO", None, None):
                goal = phone._connection._http.post(f"{url}/episodes/next").json()["goal"]
                if label:
                    assert goal == "Click button ONE."
                    phone.tap(label)
    assert [(row["done"], row["reward"]) for row in rows] == [(True, 1), (True, -1), (False, 0)]
    assert [row["success"] for row in rows] == [True, False, False]


@pytest.mark.slow
@pytest.mark.parametrize(
    "check", [pages.ticks, pages.dialog, pages.sheet, pages.chips, pages.slider]
)
def test_the_shared_pages(shared, check):
    with site(folders={"pages": shared / "pages"}) as url, twin_rig(0) as wired:
        done = pages.visit_page(wired, url, check)
    assert (done["failures"], done["wrong"]) == ([], [])


@pytest.mark.slow
def test_a_shared_page_tells_a_wrong_press_from_the_right_one(shared, rig):
    with site(folders={"pages": shared / "pages"}) as url:
        rig.twin.open(f"{url}/pages/calendar.html")
        visit = pages.Visit(rig)
        visit.feels(["day 12"], "tap", label="12")
        visit.feels(["more"], "tap", label="+")
        visit.feels(["fewer"], "tap", label="−")
        assert (visit.failures, visit.wrong) == ([], [])
        visit.feels(["day 12"], "tap", label="13")
        assert (len(visit.failures), visit.wrong) == (1, ["day 13"])


@pytest.mark.slow
def test_an_errand_is_scored_by_its_app_whatever_the_model_claims(rig, tmp_path):
    steps = [call("tap", label="Address"), call("wait_for", label="Bath")]
    steps.append(call("type_text", into={"label": "Bath"}, clear=True))
    # On a busy machine the first may find no caret, and refuse.
    steps += [call("type_text", clear=True), call("type_text", close_keyboard=True)]
    with chores(rig.twin) as games, (tmp_path / "log").open("w", encoding="utf-8") as log:
        play = model_play.Play(rig.gate, games, ["grocer-address"], 0, log)
        model_play.by_the_brain(play, rig.gate, agent_for(Scripted(*steps, *[finish()] * 3)))
        assert rig.twin.browser.evaluate("aTown.value") == "", play.rows
    assert not rig.twin.browser.tab.field_pt
    assert [(row["claimed"], row["success"]) for row in play.rows] == [(True, False)]


@pytest.mark.slow
def test_the_last_picture_of_an_animation_comes_though_the_twin_was_busy(browser_alone, tmp_path):
    style = "position: fixed; inset: 0; background: black; transition: background 0.6s linear"
    (page := tmp_path / "fade.html").write_text(f'<div id="veil" style="{style}"></div>')
    browser_alone.open(page.as_uri(), dark=False)
    browser_alone.evaluate("veil.style.background = 'white'")
    browser_alone._loop.call_soon_threadsafe(time.sleep, 1.5)  # it confirms no frame meanwhile
    assert Clock().wait_for(lambda: decode(browser_alone.tab.jpeg, "it").mean() > 250, 10)


@pytest.fixture
def browser_alone():
    if not installed_chromium():
        missing("Chromium on the PATH")
    with closing(Browser(RigSpec.from_seed(0).handset)) as browser:
        yield browser


@pytest.mark.slow
def test_a_page_that_is_the_whole_phone_gets_the_systems_gestures_and_no_keyboard(chromium):
    with closing(Twin(RigSpec.from_seed(0, "android"), whole_page=True)) as twin:
        page = '<input id=f><body style="height:99vh" ontouchend="window.felt = true">'
        twin.open(f"data:text/html,{quote(HEAD + page)}")
        twin.browser.evaluate("f.focus()")
        until(lambda: twin.browser.tab.field_pt)
        with twin.cable.lock:
            now, start, end = twin.observe().time, 180 + 790j, 180 + 500j
            twin.ios.follow(start, now, start, landing=True)
            twin.ios.follow(start, now + 0.1, end, landing=False)
            twin.ios.feel([(now, start), (now + 0.1, end)])
        until(lambda: twin.browser.evaluate("window.felt"))
        assert (twin.ios.screen.is_whole_phone, twin.ios.drawn) == (True, [])
