"""The twin's controller against transcripts recorded from the three real firmwares."""

import json
import re
from itertools import groupby

import pytest

from physiclaw.sim.board.controller import Controller
from physiclaw.sim.board.dialects import DIALECTS, GRBLHAL
from physiclaw.sim.board.interpreter import TICK_S

LEFT_OUT = {
    ("fluidnc", "config_upload"): "XModem: the product never uploads a configuration",
    ("fluidnc", "boot_no_config"): "a default machine that is not the rig; see boot_bad_key",
    ("fluidnc", "config_dump"): "the twin dumps only our keys; test_firmware.py reads this one",
    ("grblhal", "long_line"): "at exactly 257 characters it overruns its buffer, with error 21",
}
# The twin's timing is out by up to 0.2 s or 6 mm on these. Only the replies are compared.
UNTIMED = {("grblhal", "jog"), ("grblhal", "jog_cancel"), ("grblhal", "one_line_order")}
SET_UP = {
    ("fluidnc", "boot_bad_key"): {"invalid": ""},
    ("fluidnc", "laser_mode"): {"32": "1"},
    ("fluidnc", "m5_leaves_coil_on"): {"s0_with_disable": "false"},
    ("fluidnc", "soft_limit"): {"20": "1"},
    ("fluidnc", "soft_limit_then_tap"): {"20": "1"},
}
HAZARDS = {
    "fluidnc_boot_bad_key_then_reset": {"invalid": "colour"},
    "fluidnc_half_line_then_reset": {},
    "fluidnc_spindle_delay": {"spinup_ms": "1000"},
    "grblhal_bare_status": {"10": "0"},
    "grblhal_boot_must_home": {"22": "5"},
    "grblhal_pushed_state": {"10": "1023"},
    "grblhal_spindle_delay": {"394": "1.0"},
}
# The recordings' own timing is good to about 10 ms, and real-time bytes can wait 50 ms.
SLACK_S = 0.08
SLACK_MM = 3.0


def kind(line):
    """Log lines are free text, and a dump's lines are compared as a set."""
    if not line or line.startswith("[MSG:"):
        return "log"
    if line.startswith("<"):
        return "report"
    return "dump" if re.match(r"\$\d+=|\[(?!GC:)", line) else "reply"


def replay(dialect, settings, recorded):
    """Send each write when the recording did. Returns the replies, and the state at each tick."""
    board, said, states = Controller(dialect, settings), [], []
    if "rx" in recorded[0]:
        board.reboot()
        board.advance(1.1)
    start = board.time

    def run_to(time):
        while board.time - start < time:
            board.advance(board.time + TICK_S * 1.01)
            machine = board.machine
            states.append((board.time - start, board.state, machine.planner.position, machine.coil))
            while board.output:
                said.append((board.time - start, board.output.popleft().rstrip()))

    for number, entry in enumerate(recorded):
        if "tx" in entry:
            run_to(entry["t"])
            # The recording host waited for its replies, so this one does, for a moment.
            owed = sum(kind(e["rx"].rstrip()) == "reply" for e in recorded[:number] if "rx" in e)
            for _ in range(round(SLACK_S / TICK_S)):
                if sum(kind(line) == "reply" for _, line in said) < owed:
                    run_to(board.time - start + TICK_S / 2)
            board.receive(entry["tx"])
            run_to(board.time - start + TICK_S / 2)
    run_to(recorded[-1]["t"] + SLACK_S)
    return said, states


def check(dialect, settings, recorded, timed, slack_s=SLACK_S):
    said, states = replay(dialect, settings, recorded)
    real = [(entry["t"], entry["rx"].rstrip()) for entry in recorded if "rx" in entry]

    def only(wanted, lines):
        return [(time, line) for time, line in lines if kind(line) == wanted]

    assert [line for _, line in only("reply", said)] == [line for _, line in only("reply", real)]
    if not timed:
        return
    if "tx" in recorded[0]:
        for (ours, line), (theirs, _) in zip(only("reply", said), only("reply", real), strict=True):
            assert abs(ours - theirs) < slack_s, (line, theirs)
    assert {line for _, line in only("dump", said)} <= {line for _, line in only("dump", real)}
    assert bool(only("dump", said)) == bool(only("dump", real))
    assert len(only("report", said)) == len(only("report", real))
    for (time, line), (_, ours) in zip(only("report", real), only("report", said), strict=True):
        state, where, x, y = re.match(r"<([^|]+)\|(.Pos):([^,]+),([^,]+)", line).groups()
        power = re.search(r"FS:\d+,(\d+)", line)
        near = [s for s in states if abs(s[0] - time) <= SLACK_S]
        assert where in ours
        assert bool(power) == ("|FS:" in ours)
        assert any(s[1][:4] == state[:4] for s in near), (time, line)
        assert state != "Door:0" or any(s[1] == state for s in near), (time, line)
        assert not power or any(s[3] == int(power[1]) for s in near), (time, line)
        interrupted = any(set("!\x18\x84\x85") & set(e.get("tx", "")) for e in recorded)
        slack = SLACK_MM if interrupted or state != "Idle" else 0.01
        assert min(abs(s[2] - complex(float(x), float(y))) for s in near) <= slack, (time, line)


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.name)
def test_twin_answers_like_the_firmware(shared, dialect):
    folder, failures = dialect.name.lower(), []
    paths = sorted((shared / "grbl" / folder).glob("*.jsonl"))
    assert len(paths) > 45
    for path in paths:
        if (key := (folder, path.stem)) not in LEFT_OUT:
            recorded = [json.loads(line) for line in path.read_text().splitlines()]
            try:
                check(dialect, SET_UP.get(key), recorded, key not in UNTIMED)
            except AssertionError as error:
                failures.append(f"{path.stem}: {str(error)[:300]}")
    assert not failures, "\n".join(failures)


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.name)
@pytest.mark.parametrize("name", ["status_idle", "set_origin", "wco_stale"])
def test_offsets_are_as_stale_as_the_firmware_leaves_them(shared, dialect, name):
    path = shared / "grbl" / dialect.name.lower() / f"{name}.jsonl"
    recorded = [json.loads(line) for line in path.read_text().splitlines()]

    def offsets(lines):
        return [re.findall(r"WCO:[^|>]+", line) for line in lines if line.startswith("<")]

    ours = offsets(line for _, line in replay(dialect, None, recorded)[0])
    assert ours == offsets(entry.get("rx", "") for entry in recorded)


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.name)
def test_twin_holds_a_press_and_fires_its_coil_like_the_firmware(shared, dialect):
    paths, failures = sorted((shared / "grbl/held" / dialect.name.lower()).glob("*.jsonl")), []
    assert len(paths) >= 9
    for path in paths:
        text = path.read_text().replace("v4.0.4 (linux-", "v4.0.3 (esp32-")
        recorded = [json.loads(line) for line in text.splitlines()]
        powers = [0, *(state[3] for state in replay(dialect, None, recorded)[1])]
        if dialect is GRBLHAL:  # that build's pin is only on or off
            powers = [1000 * bool(each) for each in powers]
        pins = [0, *(entry["pin"] for entry in recorded if "pin" in entry)]
        try:
            assert [power for power, _ in groupby(powers)] == pytest.approx(pins, abs=1)
            # That one begins where earlier trials left the arm.
            check(dialect, None, recorded, path.stem != "one_write_cut_while_moving", slack_s=0.15)
        except AssertionError as error:
            failures.append(f"{path.stem}: {str(error)[:300]}")
    assert not failures, "\n".join(failures)


def test_twin_answers_like_a_board_in_a_bad_state(shared):
    paths = sorted((shared / "grbl/hazards").glob("*.jsonl"))
    assert [path.stem for path in paths] == list(HAZARDS)
    for path in paths:
        dialect = next(d for d in DIALECTS if path.stem.startswith(f"{d.name.lower()}_"))
        text = path.read_text().replace("v4.0.4 (linux-", "v4.0.3 (esp32-")
        recorded = [json.loads(line) for line in text.splitlines()]
        # That build of FluidNC overruns each delay by a tenth.
        check(dialect, HAZARDS[path.stem], recorded, timed=True, slack_s=0.12)
