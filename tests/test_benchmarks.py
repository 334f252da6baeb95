"""The instruments themselves. Each must be able to report a failure."""

import json
from collections import Counter

import pytest

from benchmarks import faults, gate_faults, kits
from benchmarks.sweep import saved_rows, source_hash
from physiclaw import Box, Element, Listing
from physiclaw.arm.board import Board


def test_a_sweep_carries_on_only_from_results_of_the_same_source(tmp_path):
    (code := tmp_path / "physiclaw" / "a.py").parent.mkdir()
    (results := tmp_path / "benchmarks" / "results" / "a.jsonl").parent.mkdir(parents=True)
    code.write_text("a = 1")
    row = {"case": 0, "source": source_hash(tmp_path)}
    results.write_text(json.dumps(row) + '\n{"case": 1}\n{"case": 2, "sou')
    assert saved_rows(results, source_hash(tmp_path)) == [row]
    code.write_text("a = 2")
    assert saved_rows(results, source_hash(tmp_path)) == []


def test_a_cut_write_is_seen_to_leave_the_coil_on_unless_the_board_is_held(monkeypatch):
    def harmed():
        return any(faults.on_bare_arm(number, faults.TORN)["coil left on"] for number in range(12))

    assert not harmed()
    monkeypatch.setattr(Board, "run_whole", Board.run)
    assert harmed()


@pytest.mark.slow
def test_faults_in_the_middle_of_calls_do_no_harm_and_the_rig_recovers():
    totals = gate_faults.case(0, 21)["totals"]
    n = sum((totals[fault] for fault in faults.FAULTS), Counter())
    assert not [harm for harm in gate_faults.HARMS if n[harm]]
    assert (n["faults"], n["recovered"]) == (21, n["needs no hand"])
    assert n["recovered"]


def test_a_listing_is_scored_against_the_dom():
    def text(words, top, control, in_front=True):
        box = [0.1, top, 0.4, top + 0.02]
        return {"words": words, "bbox": box, "lines": 1, "in_front": in_front, "control": control}

    texts = [text("Save", 0.1, 0), text("Share", 0.2, 1), text("Open", 0.3, 2)]
    ticks = [{"kind": "switch", "state": "on", "bbox": [0.7, 0.1, 0.9, 0.15]}]
    truth = {"texts": [*texts, text("open", 0.4, 3, False)], "icons": [], "ticks": ticks}
    truth |= {"zones": {"slider": [[0.1, 0.5, 0.9, 0.55]]}, "is_veiled": False}
    listing = Listing.of(
        [
            Element(0, "text", "Save", Box(0.1, 0.1, 0.4, 0.12), 1),
            Element(0, "text", "Shore", Box(0.1, 0.2, 0.4, 0.22), 1),
            Element(0, "icon", "", Box(0.7, 0.1, 0.9, 0.15), 1, "off"),
        ]
    )
    assert kits.unique_controls(truth) == {0: "Save", 1: "Share"}
    assert kits.score(listing, truth) == {
        "text read": {"right": 1, "of": 3, "missed": ["Share", "Open"]},
        "switch states": {"right": 0, "of": 1, "missed": []},
        "slider: found": {"right": 0, "of": 1, "missed": []},
        "veil: false, of the words in front": {"right": 0, "of": 2, "missed": []},
    }
