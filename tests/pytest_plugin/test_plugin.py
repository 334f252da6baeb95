"""pytest, run as a lab would run it, over three twin servers."""

import re
import subprocess
import sys
from contextlib import ExitStack
from xml.etree import ElementTree

import pytest

from harness.resources import ROOT

SERVER = """
import sys, pathlib
from harness.bare import bare_gate
from harness.rigs import served
with served(bare_gate(pathlib.Path(sys.argv[1]), int(sys.argv[2]))) as url:
    print(url, flush=True)
    sys.stdin.read()
"""
SUITE = """
import os, signal, pytest

@pytest.mark.parametrize("n", range(9))
def test_settings(phone, rig_inputs, n):
    phone.open_app("Settings")
    if doomed := rig_inputs.get("kill"):
        os.kill(int(doomed), signal.SIGTERM)
        while True:
            phone.peek()
    if n == 7 and not os.path.exists("tried"):
        open("tried", "w").close()
        assert False
    assert n != 8 and phone.peek().listing.find("General")
"""
FLOW = 'inputs: {app: ""}\nsteps:\n- open_app: ${app}\n- expect: ${app}\n'


@pytest.mark.slow
def test_a_rig_that_is_killed_loses_no_test_and_flaky_is_told_from_failed(tmp_path):
    (tmp_path / "test_app.py").write_text(SUITE)
    for n in range(3):
        (tmp_path / f"app{n}.flow.yaml").write_text(FLOW)
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
        commands = [[sys.executable, "-c", SERVER, tmp_path / f"rig{n}", str(n)] for n in range(3)]
        servers = [stack.enter_context(subprocess.Popen(each, **pipes)) for each in commands]
        urls = [server.stdout.readline().strip() for server in servers]
        (tmp_path / "rigs.yaml").write_text(
            f"{urls[0]}: {{app: Notes}}\n{urls[1]}: {{app: Settings}}\n"
            f"{urls[2]}: {{app: Notes, kill: {servers[2].pid}}}\n"
        )
        options = [f"--rig={url}" for url in urls] + ["--rig-inputs=rigs.yaml", "--rig-wait=1"]
        options += ["--rig-retries=1"]
        done = subprocess.run(
            [sys.executable, "-m", "pytest", *options, "--junitxml=r.xml", "-ojunit_family=xunit1"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=170,
        )
    results = {url: {} for url in urls}
    for case in ElementTree.parse(tmp_path / "r.xml").iter("testcase"):
        kind = next((e.tag for e in case if e.tag in ("error", "failure")), "passed")
        results[case.find(".//property[@name='rig']").get("value")][case.get("name")] = kind
    assert (done.returncode, sum(map(len, results.values()))) == (1, 12), done.stdout
    assert [name for name in results[urls[2]] if "test" in name] == []
    assert re.findall(r"FLAKY \S+::(\S+)", done.stdout) == ["test_settings[7]"]
    for url in urls[:2]:
        assert results[url]
        for name, kind in results[url].items():
            assert kind == ("failure" if name.endswith("[8]") else "passed"), done.stdout
