import gc
import hashlib
import json
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import create_autospec

import pytest
from esptool import cmds
from littlefs import LittleFS, UserContext
from typer.testing import CliRunner

from harness.bench import Bench
from harness.commands import run
from physiclaw.arm import firmware, flashing
from physiclaw.arm.board import Report
from physiclaw.arm.safety import why_unsafe
from physiclaw.cli.app import app
from physiclaw.files import shipped
from physiclaw.sim.board import fluidnc
from physiclaw.sim.board.dialects import FLUIDNC, GRBL


class Recorded:
    """Answers each command with what the real firmware said."""

    announced, start_up_lines = True, ()

    def __init__(self, folder):
        self.answers, command = {}, "$SS"  # which repeats what was said at the start
        for name in ("boot", "build_info", "settings_dump", "config_dump"):
            for path in folder.glob(f"{name}.jsonl"):
                for entry in map(json.loads, path.read_text().splitlines()):
                    command = entry.get("tx", command).strip()
                    if entry.get("rx", "ok").strip() != "ok":
                        self.answers.setdefault(command, []).append(entry["rx"].rstrip())

    def run(self, lines, seconds=0):
        return self.answers[lines[0]]

    def any_report(self):
        return Report("Idle", (0, 0), 0)


@pytest.mark.parametrize("name", ["FluidNC", "Grbl", "grblHAL"])
def test_our_files_match_what_the_real_firmware_dumps(shared, name):
    board = Recorded(shared / "grbl" / name.lower())
    assert firmware.identify(board) == name
    harmless = {"name", "stepping/idle_ms"} if name == "FluidNC" else set()
    assert {(d.key, d.matters) for d in firmware.differences(board, name)} == {
        (key, False) for key in harmless
    }
    assert why_unsafe(board, name) is None


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("PWM:", "Laser:", "no PWM section"),
        ("  m6_macro:", "  dwell_ms: 300", "pwm/dwell_ms=300"),
        ("meta:", "Relay:\n  output_pin: gpio.4", "relay/output_pin=gpio.4"),
        ("  output_pin: gpio.32", "  output_pin: NO_PIN", "pwm/output_pin"),
        ("  after_unlock:", "  after_unlock: M3 S1000", "after_unlock"),
    ],
)
def test_a_real_configuration_is_refused_for_what_we_cannot_vouch_for(shared, old, new, named):
    board = Recorded(shared / "grbl/fluidnc")
    lines = board.answers["$CD"]
    lines[lines.index(old) : lines.index(old) + 1] = new.splitlines()
    assert named in why_unsafe(board, "FluidNC")


@pytest.fixture
def flashing_bench(tmp_path, monkeypatch):
    """Stand-ins for FluidNC's images in a folder, and for a chip. Yields what gets written."""
    written, images = [], {}
    for offset, (name, _) in flashing.IMAGES.items():
        (tmp_path / name.rpartition("/")[2]).write_bytes(name.encode())
        images[offset] = name, hashlib.sha256(name.encode()).hexdigest()
    monkeypatch.setattr(flashing, "IMAGES", images)
    chip = SimpleNamespace(CHIP_NAME="ESP32")
    for name in ("detect_chip", "run_stub", "attach_flash", "write_flash", "reset_chip"):
        monkeypatch.setattr(cmds, name, create_autospec(getattr(cmds, name)))
    cmds.detect_chip.return_value = nullcontext(chip)
    cmds.write_flash.side_effect = lambda _, images, *how, **more: written.extend(images)

    def flash(answer):
        given = ["firmware", "flash", "--port", "loop://", "--from", str(tmp_path)]
        return CliRunner().invoke(app, given, input=answer)

    return SimpleNamespace(flash=flash, written=written, chip=chip, folder=tmp_path)


def test_flashing_warns_asks_and_writes_our_configuration(flashing_bench):
    assert "Unplug the coil" in flashing_bench.flash("y\n").output
    images = dict(flashing_bench.written)
    assert list(images) == [0x1000, 0x8000, 0xE000, 0x10000, 0x3D0000]
    files = LittleFS(
        UserContext(buffer=bytearray(images[0x3D0000])), block_size=4096, block_count=48
    )
    with files.open("config.yaml") as file:
        assert file.read() == shipped("firmware/fluidnc.yaml").read_text("utf-8")


@pytest.mark.parametrize("fault", ["no", "silence", "hash", "chip"])
def test_nothing_is_flashed_without_a_yes_the_right_images_and_the_right_chip(
    flashing_bench, fault
):
    if fault == "hash":
        (flashing_bench.folder / "firmware.bin").write_bytes(b"cut short")
    if fault == "chip":
        flashing_bench.chip.CHIP_NAME = "ESP32-S3"
    assert flashing_bench.flash({"no": "n\n", "silence": ""}.get(fault, "y\n")).exit_code
    assert flashing_bench.written == []
    assert cmds.detect_chip.called == (fault == "chip")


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
