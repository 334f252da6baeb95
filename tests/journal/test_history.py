"""What is read back from the journal."""

import pytest
import yaml

from physiclaw.flows.recorder import record
from physiclaw.journal.entry import JournalEntry
from physiclaw.journal.history import RunHistory
from physiclaw.journal.log import Journal


@pytest.mark.parametrize("good", [["Settings"], ["Settings", "General"]])
def test_a_sequence_that_fails_part_of_the_way_keeps_the_steps_that_it_took(bare, good):
    actions = [{"tool_name": "tap", "arg": label} for label in (*good, "Nowhere", "Back")]
    assert bare.call("sequence", {"actions": actions}).failed
    (run,) = RunHistory(bare.state.folder).runs()
    steps = yaml.safe_load(record("Part", run.steps(), bare.pictures))["steps"]
    assert [step["tap"] for step in steps if "tap" in step] == good


def test_any_text_comes_back_as_it_was_written(tmp_path):
    arguments = {"text": 'a\n\ud83d\0"', "into": {"id": None}}
    Journal(tmp_path).add(JournalEntry.now("type_text", arguments=arguments))
    assert RunHistory(tmp_path).runs()[0].steps()[0].arguments == arguments
