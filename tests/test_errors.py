"""An error keeps its type and its meaning wherever it goes."""

import pickle

import pytest

from physiclaw import errors

EACH = [
    errors.TargetError("a", "b"),
    errors.BusyError("a", "b"),
    errors.ShortcutError("clipboard", "a", "b"),
    errors.ApprovalPendingError("1f", "a", "b", ["$1"], spends=True),
    errors.PhysiclawError("camera", "a", "b"),
]


@pytest.mark.parametrize("error", EACH, ids=lambda error: error.phase)
def test_it_is_the_same_over_the_wire_and_in_another_process(error):
    for again in (errors.error_from_json(error.to_json()), pickle.loads(pickle.dumps(error))):
        assert (type(again), again.to_json()) == (type(error), error.to_json())


@pytest.mark.parametrize("error", EACH, ids=lambda error: error.phase)
def test_once_reworded_it_holds_none_of_its_old_reason(error):
    told = error.reworded("1234").reworded("(secret)")
    assert (type(told), told.recovery, "1234" in repr(told)) == (type(error), "b", False)
