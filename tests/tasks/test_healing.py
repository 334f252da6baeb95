"""Healing a flow, and converting one of Maestro's."""

import re

from harness.agents import flow_of
from harness.commands import run
from harness.scripted import Scripted, call
from physiclaw.flows.reading import load
from physiclaw.flows.running import run_flow
from physiclaw.tasks.healing import Healer


def row(tool, label):
    return lambda text: call(tool, id=int(re.search(rf'^(\d+) \[text\] "{label}"', text, re.M)[1]))


def healed(gate, folder, text, *steps):
    flow = flow_of(folder, text)
    outcome = run_flow(flow, gate, {}, mend=(healer := Healer(Scripted(*steps), flow)).mend)
    return outcome, [new for _, new in healer.changes().values()]


def test_only_the_steps_that_were_mended_change(bare, tmp_path):
    text = """# Mine
steps:
  - open_app: Settings
  - tap:
      switch: Quiet
      state: on  # why
    timeout_s: 0
  - open_app: Notes
  - {tap: Note twenty, timeout_s: 0}
  - expect: Done
"""

    def switch(listing):
        return call("choose", id=int(re.search(r'switch (\d+) is off, beside "Silent', listing)[1]))

    steps = (
        row("open", "Sounds"),
        switch,
        call("scroll", direction="down"),
        row("choose", "Note 20"),
    )
    outcome, (new,) = healed(bare, tmp_path, text, *steps)
    assert outcome.status == "passed"
    assert new.splitlines() == [
        "# Mine", "steps:", "  - open_app: Settings", "  - tap: Sounds",
        "  - tap: {switch: Silent Mode, state: 'on'}  # why", "    timeout_s: 0",
        "  - open_app: Notes", "  - {tap: Note 20, search: true, timeout_s: 0}", "  - expect: Done",
    ]  # fmt: skip


def test_a_check_is_never_put_to_the_model_and_a_risky_choice_still_needs_the_owner(bare, tmp_path):
    outcome, changes = healed(bare, tmp_path, "steps:\n- {expect: Sittings, timeout_s: 0}")
    assert (outcome.status, changes) == ("failed", [])
    bare.ios.switches["Shop visited"] = True
    text = "steps:\n- open_app: Shop\n- expect: Pay\n- {tap: Look, timeout_s: 0}"
    outcome, _ = healed(bare, tmp_path, text, row("choose", "Pay"))
    assert (outcome.status, bare.ios.screen.title) == ("unapproved", "Shop")


MAESTRO = """appId: com.example.notes
tags: [smoke]
env:
  WORDS: Tea (green)
---
- launchApp
- runFlow:
    when: {platform: Android}
    commands: [back]
- runFlow:
    when: {visible: Cookies}
    commands: [tapOn: Accept]
- runFlow: new.yaml
- inputText: ${WORDS}
- tapOn: {text: Done, label: Save it}
- assertVisible: ${WORDS}
- assertNotVisible: Tea
- scrollUntilVisible: {element: Note 30}
- assertVisible: "note 3\\\\d"
"""


def test_a_maestro_flow_runs_here_and_what_cannot_is_named_and_fails(bare, tmp_path):
    (tmp_path / "add.yaml").write_text(MAESTRO + "- tapOn: {id: save}\n- evalScript: ${1}\n")
    (tmp_path / "new.yaml").write_text("appId: x\n---\n- tapOn: New note\n")
    done = run("flow", "import", "add.yaml", "--app", "Notes", cwd=tmp_path)
    assert (done.returncode, re.findall(r"add.yaml:(\d+)", done.stderr)) == (1, ["20", "21"])
    outcome = run_flow(load(tmp_path / "add.flow.yaml"), bare, {})
    assert bare.ios.notes[0] == "Tea (green)"
    assert "line 20, tapOn, was not converted" in outcome.error.reason
