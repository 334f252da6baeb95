"""Reading a flow: nothing here moves."""

import json

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from harness.agents import flow_of
from harness.commands import run
from harness.resources import ROOT
from physiclaw import PhysiclawError
from physiclaw.flows.schema import schema

CLEAN = "name: Note\ninputs: {text: Milk}\nsteps:\n  - tap: New note\n  - type_text: ${text}\n"


@pytest.mark.parametrize("label", ["No", "On", "007", "12:30", "1.10", "null", "~", "2026-01-02"])
def test_label_stays_text(tmp_path, label):
    flow = flow_of(tmp_path, f"steps:\n  - tap: {label}\n  - type_text: {label}\n")
    assert flow.steps[0].arguments({}).label == label
    assert flow.steps[1].arguments({}).text == label


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "  \n\n# a remark\n"),
        CLEAN.replace("steps", "Steps").replace("type_text", "Type-Text"),
    ],
)
def test_flow_as_people_save_it_keeps_its_meaning_and_hash(tmp_path, saved):
    assert flow_of(tmp_path, saved).hash == flow_of(tmp_path, CLEAN).hash
    assert flow_of(tmp_path, CLEAN.replace("Milk", "Tea")).hash != flow_of(tmp_path, CLEAN).hash


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("tapp: Go", "the nearest is `tap`"),
        ("tap: ${nothing}", "${nothing} has no value"),
        ("tap: {label: Go, bbox: [0, 0, 1, 1]}", "exactly one of"),
        ("tap: [0.5, 0.5, 0.2, 2]", ""),
        ("swipe: sideways", "direction"),
        ("{tap: Go, expect: Gone}", "one thing"),
        ("repeat: {times: 101, steps: [go_back]}", "100"),
        ("repeat: {steps: [go_back]}", "times"),
        ("run_flow: a.flow.yaml", "would run itself"),
        ("run_flow: absent.yaml", "cannot read"),
        ("tap: a: b", "not allowed"),
    ],
)
def test_mistake_is_named_with_its_file_and_line(tmp_path, step, words):
    with pytest.raises(PhysiclawError) as caught:
        flow_of(tmp_path, f"steps:\n  - go_back\n\n  - {step}\n")
    assert caught.value.reason.startswith(f"{tmp_path / 'a.flow.yaml'}:4: ")
    assert words in caught.value.reason


def test_aliases_cannot_multiply_without_end(tmp_path):
    text = "steps:\n  - &s0 go_back\n"
    for n in range(1, 30):
        text += f"  - &s{n} {{repeat: {{times: 2, steps: [*s{n - 1}, *s{n - 1}]}}}}\n"
    with pytest.raises(PhysiclawError, match="over 20000"):
        flow_of(tmp_path, text)


WORDS = st.sampled_from(["tap", "repeat", "steps", "times", "label", "into", "text", "1", "read"])
TREES = st.recursive(WORDS, lambda t: st.lists(t, max_size=3) | st.dictionaries(WORDS, t))


@given(st.lists(TREES, max_size=3))
def test_any_yaml_is_a_flow_or_a_mistake_with_a_line(tmp_path_factory, steps):
    try:
        found = flow_of(tmp_path_factory.getbasetemp(), yaml.dump({"steps": steps})).steps[0].where
    except PhysiclawError as error:
        found = error.reason
    assert found.partition("a.flow.yaml:")[2][0].isdigit()


def test_published_schema_is_current_and_fits_the_examples():
    published = json.loads((ROOT / "docs/flow.schema.json").read_bytes())
    assert published == schema(), "physiclaw flow schema > docs/flow.schema.json"
    for path in (ROOT / "examples").glob("*.yaml"):
        jsonschema.validate(yaml.safe_load(path.read_bytes()), published)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"steps": [{"tapp": "Go"}]}, published)


def test_check_goes_through_every_file_and_exits_2(tmp_path):
    (bad := tmp_path / "bad.yaml").write_text("steps:\n  - tapp: Go\n")
    done = run("flow", "check", bad, *(ROOT / "examples").glob("*.yaml"))
    assert (done.returncode, done.stdout.count(": ok,")) == (2, 3)
    assert "bad.yaml:2" in done.stderr
