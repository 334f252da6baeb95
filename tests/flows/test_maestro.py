"""Maestro's ids, regular expressions and variables."""

import pytest

from harness.screens import Buttons
from physiclaw.flows.maestro import convert_files
from physiclaw.flows.maestro_ids import Ids
from physiclaw.flows.reading import load
from physiclaw.flows.running import run_flow


def converted(folder, commands):
    (folder / "a.yaml").write_text(f"appId: shop\n---\n{commands}")
    problems = convert_files([folder / "a.yaml"], "Shop", Ids(folder / "ids.yml"))[1]
    return load(folder / "a.flow.yaml"), problems


@pytest.mark.parametrize(
    ("pattern", "pressed"),
    [("Log in|Sign in", ["Sign in"]), ("TV+", ["TV+"]), ("Sign .*", []), ("Leave.*", [])],
)
def test_a_press_by_a_regular_expression_needs_just_one_label(bare, tmp_path, pattern, pressed):
    page = Buttons(bare.ios, "Sign in", "Sign up", "TV+")
    flow, problems = converted(tmp_path, f'- tapOn: "{pattern}"')
    assert (bool(run_flow(flow, bare, {}).error), page.pressed, problems) == (
        not pressed,
        pressed,
        [],
    )


def test_ids_get_a_draft_whose_guesses_are_not_used_until_they_are_written_in(bare, tmp_path):
    page, commands = Buttons(bare.ios, "Sign in", "Pick (1+)"), "- tapOn: {id: signInButton}"
    flow, problems = converted(tmp_path, commands)
    assert (flow.steps[0].kind, len(problems)) == ("fail", 2)
    draft = (tmp_path / "ids.yml").read_text()
    assert '"signInButton": ""  # Sign in' in draft
    (tmp_path / "ids.yml").write_text(draft.replace('""', "Pick (1+)"))
    flow, problems = converted(tmp_path, commands)
    assert (run_flow(flow, bare, {}).error, page.pressed, problems) == (None, ["Pick (1+)"], [])


def test_a_converted_flow_that_was_edited_is_kept(tmp_path):
    converted(tmp_path, "- tapOn: Go")
    path = tmp_path / "a.flow.yaml"
    path.write_text(path.read_text().replace("Go", "Mine"))
    flow, problems = converted(tmp_path, "- tapOn: Stop")
    assert (flow.steps[0].given, "is kept" in problems[0]) == ({"label": "Mine"}, True)


def test_a_sub_flow_gets_the_variables_that_it_uses_and_no_others(tmp_path):
    inner = "- launchApp: {arguments: {mode: '${MODE}'}}\n- inputText: ${NAME}"
    (tmp_path / "b.yaml").write_text(f"appId: shop\n---\n{inner}")
    flow, problems = converted(tmp_path, "- runFlow: {file: b.yaml, env: {MODE: test}}")
    assert (flow.inputs, len(problems)) == ({"name": ""}, 1)
    assert flow.bound({"name": "Wren"})


def test_a_comment_after_one_space_is_a_comment(tmp_path):
    flow, problems = converted(tmp_path, "- tapOn: Sign in # the button at the top")
    assert (flow.steps[0].given["label"], problems) == ("Sign in", [])
