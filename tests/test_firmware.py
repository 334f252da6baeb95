import gc
import json

import pytest

from benchmarks.faults import Bench
from physiclaw.arm import firmware
from physiclaw.files import shipped
from physiclaw.sim.board import fluidnc
from physiclaw.sim.board.dialects import FLUIDNC, GRBL
from tests.commands import run


class Recorded:
    """Answers each command with what the real firmware said."""

    def __init__(self, folder):
        self.answers, command = {}, ""
        for name in ("build_info", "settings_dump", "config_dump", "m5_leaves_coil_on"):
            for path in folder.glob(f"{name}.jsonl"):
                for entry in map(json.loads, path.read_text().splitlines()):
                    command = entry.get("tx", command).strip()
                    if entry.get("rx", "ok").strip() != "ok":
                        self.answers.setdefault(command, []).append(entry["rx"].rstrip())

    def run(self, lines, seconds=0):
        return self.answers[lines[0]]


@pytest.mark.parametrize("name", ["FluidNC", "Grbl", "grblHAL"])
def test_our_files_match_what_the_real_firmware_dumps(shared, name):
    board = Recorded(shared / "grbl" / name.lower())
    assert firmware.identify(board) == name
    harmless = {"name", "stepping/idle_ms"} if name == "FluidNC" else set()
    assert {(d.key, d.matters) for d in firmware.differences(board, name)} == {
        (key, False) for key in harmless
    }
    # FluidNC's only recorded answer about M5 comes from the board that leaves the coil on.
    assert ("M5" in (firmware.unsafe(board, name) or "")) == (name == "FluidNC")


@pytest.mark.parametrize(
    ("dialect", "settings", "key"),
    [(FLUIDNC, {"pwm_hz": "5000"}, "pwm/pwm_hz"), (GRBL, {"101": "100.000"}, "$101")],
)
def test_a_difference_is_named(tmp_path, dialect, settings, key):
    _, _, differences = Bench(dialect, tmp_path, settings).host().inspect()
    assert [(d.key, d.matters) for d in differences] == [(key, True)]


def test_firmware_check_passes_on_the_twin():
    assert "FluidNC: safe" in run("firmware", "check", "--sim").stdout


def test_the_twins_board_is_set_up_like_the_recorded_one(shared):
    recorded = {line.replace("'", "") for line in Recorded(shared / "grbl/fluidnc").answers["$CD"]}
    assert set(fluidnc.dump({})) - recorded == {"name: physiclaw", "  idle_ms: 250"}


@pytest.mark.parametrize(("dialect", "name"), [(FLUIDNC, "fluidnc.yaml"), (GRBL, "grbl.txt")])
def test_a_mistake_in_our_own_file_is_found(tmp_path, monkeypatch, dialect, name):
    wrong = shipped(f"firmware/{name}").read_text("utf-8").replace("10000", "12000", 1)
    (tmp_path / name).write_text(wrong, "utf-8")
    monkeypatch.setattr(firmware, "shipped", lambda _: tmp_path / name)
    _, _, differences = Bench(dialect, tmp_path).host().inspect()
    assert [(d.wanted, d.matters) for d in differences] == [("12000", True)]


def test_a_board_that_only_its_host_refers_to_is_not_collected(tmp_path):
    arm = Bench(GRBL, tmp_path).host()
    gc.collect()
    assert arm.inspect()[0] == "Grbl"
