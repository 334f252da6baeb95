import json
import math
import os
import select
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import faults
from harness.bench import PARK, TRAVEL, Bench, Killed
from harness.commands import refusal, run
from physiclaw.arm.arm import Arm
from physiclaw.arm.heat import BUDGET_S
from physiclaw.arm.travel import ArmPoint
from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError
from physiclaw.latch import Latch
from physiclaw.sim.board.controller import Controller
from physiclaw.sim.board.dialects import DIALECTS, FLUIDNC, GRBL, GRBLHAL

HERE = ArmPoint(10, 20)


@pytest.fixture(params=DIALECTS, ids=lambda dialect: dialect.name)
def bench(request, tmp_path):
    return Bench(request.param, tmp_path)


def tap_wire(bench):
    writes = []
    bench.cable.on_write = lambda text: writes.append(text) or text
    return writes


def test_press_follows_a_finished_move_and_lifts_in_the_same_write(bench):
    arm, writes = bench.ready_arm(), tap_wire(bench)
    arm.tap(HERE)
    assert [text for text in writes if text != "?"] == [
        "G91 G0 X49.000 Y97.000\n",
        "G4 P0\n",
        "!",
        "G4 P0\nM3 S1000\nG4 P0.08\nM5\n~",
        "G4 P0.2\n",
    ]
    assert arm.firmware == bench.controller.dialect.name
    assert abs(bench.strokes[0][0][1] - complex(*HERE)) < 0.02


@pytest.mark.parametrize("gesture", ["tap", "double_tap", "stroke"])
def test_a_press_that_is_cut_at_any_byte_gives_no_pulse(bench, gesture):
    arm, kept, is_whole = bench.ready_arm(), 0, False

    def cut(text):
        nonlocal is_whole
        if "M3" not in text:
            return text
        is_whole = kept + 1 == len(text)
        bench.controller.receive(text[:kept])
        return ""

    bench.cable.on_write, pins = cut, []
    bench.gantry.on_pins = lambda _, step, power: pins.append(power)
    more = (ArmPoint(PARK.x + 5, PARK.y + 5), 3000, (0.7, 0.3)) if gesture == "stroke" else ()
    while not is_whole:
        with pytest.raises(PhysiclawError, match="stopped answering"):
            getattr(arm, gesture)(PARK, *more)
        arm.locate(PARK)
        kept += 1
    assert kept > 20
    assert not any(pins)


def test_long_press_strikes_then_holds_at_lower_power(bench):
    arm, powers = bench.ready_arm(), []
    bench.gantry.on_pins = lambda _, step, power: step or powers.append(power)
    arm.stroke(HERE, HERE, 3000, (1.2, 0))
    assert powers == [1000, 750, 0]


def test_coil_lifts_when_host_is_killed_mid_press(bench):
    def die(line):
        if bench.gantry.power:
            bench.cable.unplug()
            raise Killed
        return line

    arm = bench.ready_arm()
    bench.cable.on_reply = die
    with pytest.raises(Killed):
        arm.stroke(HERE, ArmPoint(10, -40), 3000)
    assert bench.gantry.power
    bench.wait(3)
    assert not bench.gantry.power


def test_coil_lifts_when_the_slide_is_rejected_and_the_host_is_gone(tmp_path):
    bench = Bench(GRBLHAL, tmp_path)
    arm = bench.ready_arm()

    def spoil(text):
        if "G1" in text:
            bench.controller.receive(text.replace("G1", "G999"))
            raise Killed
        return text

    bench.cable.on_write = spoil
    with pytest.raises(Killed):
        arm.stroke(HERE, ArmPoint(10, -40), 3000)
    bench.wait(3)
    assert len(bench.strokes) == 1
    assert not bench.gantry.power


def test_rejected_move_is_not_followed_by_a_press(bench):
    arm = bench.ready_arm()
    bench.cable.on_write = lambda text: text.replace("G0 X", "G999 X")
    with pytest.raises(PhysiclawError, match="error:20"):
        arm.tap(HERE)
    bench.wait(1)
    assert (bench.strokes, arm.position) == ([], None)


@pytest.mark.parametrize("target", [(33, 0), (0, -78), (math.nan, 0), (0, math.inf), (1e300, 0)])
def test_bad_move_sends_nothing(tmp_path, target):
    bench = Bench(GRBL, tmp_path)
    arm, writes = bench.ready_arm(), tap_wire(bench)
    for act in (arm.move, arm.tap, lambda end: arm.stroke(HERE, end, 3000)):
        with pytest.raises(PhysiclawError):
            act(ArmPoint(*target))
    assert writes == []


def test_unnoticed_restart_makes_the_position_unknown_but_jogging_still_works(bench):
    arm = bench.ready_arm()
    bench.controller.reboot()
    bench.wait(2)
    with pytest.raises(PhysiclawError, match="restarted"):
        arm.tap(HERE)
    with pytest.raises(PhysiclawError, match="position is unknown"):
        arm.move(HERE)
    arm.jog(5, 7)
    assert (bench.strokes, arm.position) == ([], None)
    assert abs(bench.gantry.position - complex(*PARK) - (5 + 7j)) < 0.02


def test_stop_in_mid_swipe_cuts_the_coil_latches_and_keeps_the_position(bench):
    arm, stopped = bench.ready_arm(), []

    def stop_soon():
        while not (bench.gantry.power and bench.controller.machine.planner.speed > 30):
            bench.wait(0.01)
        Latch(bench.folder).set()  # as another process would
        stopped.append(bench.clock.now())

    bench.clock.spawn("stop", stop_soon)
    with pytest.raises(PhysiclawError, match="emergency stop"):
        arm.stroke(ArmPoint(0, 60), ArmPoint(0, -60), 3000)
    assert bench.strokes[0][-1][0] - stopped[0] < 0.35
    assert abs(complex(*arm.position) - bench.gantry.position) < 0.02
    for refused in (arm.park, lambda: bench.host().connect(attended=True)):
        with pytest.raises(PhysiclawError, match="emergency stop"):
            refused()
    arm.latch.clear()
    arm.tap(HERE)
    assert abs(bench.strokes[1][0][1] - complex(*HERE)) < 0.03


def test_ctrl_c_in_a_press_cuts_the_coil_and_latches(bench):
    def interrupt(line):
        if bench.gantry.power:
            bench.cable.on_reply = lambda line: line
            raise KeyboardInterrupt
        return line

    arm = bench.ready_arm()
    bench.cable.on_reply = interrupt
    with pytest.raises(KeyboardInterrupt):
        arm.stroke(HERE, HERE, 3000, (3, 0))
    assert bench.strokes[0][-1][0] - bench.strokes[0][0][0] < 0.3
    assert arm.latch


def test_heat_budget_delays_then_refuses_and_outlives_the_process(tmp_path):
    bench = Bench(FLUIDNC, tmp_path)
    arm, start = bench.ready_arm(), bench.clock.now()
    for _ in range(30):
        arm.stroke(HERE, HERE, 3000, (1.2, 0))
        assert arm.heat <= 1.001
    contact_s = sum(stroke[-1][0] - stroke[0][0] for stroke in bench.strokes)
    assert contact_s * 0.75 < BUDGET_S + 0.17 * (bench.clock.now() - start)
    with pytest.raises(PhysiclawError, match="overheat"):
        arm.stroke(HERE, HERE, 3000, (8, 0))
    assert len(bench.strokes) == 30
    arm.close()
    assert bench.host().heat > 0.8


@pytest.mark.parametrize(
    ("ending", "reconnects", "trusted"),
    [
        ("closed at park", True, True),
        ("killed at park", True, False),
        ("closed away", False, False),
    ],
)
def test_only_a_clean_shutdown_at_park_is_trusted(tmp_path, ending, reconnects, trusted):
    bench = Bench(GRBL, tmp_path, fires_on_open=True)
    arm = bench.ready_arm()
    arm.move(HERE)
    if "park" in ending:
        arm.park()
    arm.close() if "closed" in ending else setattr(bench.cable, "holder", None)
    arm = bench.host()
    if reconnects:
        arm.connect(attended=False)
    else:
        with pytest.raises(PhysiclawError, match="not left at park"):
            arm.connect(attended=False)
    assert len(bench.strokes) == reconnects
    assert arm.position == (PARK if trusted else None)


@pytest.mark.parametrize(
    ("dialect", "settings", "reason"),
    [
        (FLUIDNC, {"s0_with_disable": "false"}, "M5 would leave the coil on"),
        (GRBLHAL, {"34": "20.0"}, "M5 would leave the coil on"),
        (FLUIDNC, {"invalid": "colour"}, "configuration is missing or invalid.*colour"),
        (FLUIDNC, {"spinup_ms": "1000"}, "longer than.*spinup_ms"),
        (FLUIDNC, {"banner": "Hello"}, r"\$Start/Message"),
        (FLUIDNC, {"banner": ""}, r"\$Start/Message"),
        (FLUIDNC, {"after_reset": "G0 X5"}, "by itself.*after_reset"),
        (FLUIDNC, {"enable": "true"}, "by itself.*parking/enable"),
        (GRBLHAL, {"394": "1.0"}, r"longer than.*\$394"),
        (GRBLHAL, {"10": "1023"}, r"\$10=1023"),
        (GRBLHAL, {"10": "0"}, r"\$10=0"),
        (GRBLHAL, {"22": "5"}, r"\$22=5"),
        (GRBLHAL, {"481": "200"}, r"\$481=200"),
        (GRBLHAL, {"9999": "1"}, r"not known to be safe.*\$9999=1"),
        (GRBL, {"N0": "M3S1000"}, r"by itself.*\$N0"),
        (FLUIDNC, {"output_pin": "gpio.32:low"}, "M5 would leave the coil on"),
        (FLUIDNC, {"speed_map": "0=20% 1000=100%"}, "M5 would leave the coil on"),
        (GRBLHAL, {"16": "4"}, "M5 would leave the coil on"),
        (GRBL, {"30": "255"}, "full power"),
        *((dialect, {"32": "1"}, "laser mode") for dialect in DIALECTS),
    ],
)
def test_unsafe_board_is_refused(tmp_path, dialect, settings, reason):
    bench = Bench(dialect, tmp_path, settings)
    with pytest.raises(PhysiclawError, match=reason):
        bench.ready_arm()
    assert (bench.strokes, bench.cable.holder) == ([], None)


@pytest.mark.parametrize(
    "left", ["G91 G0 X5", "M3 S1000 ;", "G0 X5 (", "$J=G91 X5 F600", "G91 G0 X"]
)
def test_half_a_line_that_a_killed_host_left_is_never_completed(bench, left):
    bench.controller.receive(left)
    bench.controller.reboot = lambda **_: None
    bench.host().connect(attended=True)
    bench.wait(2)
    assert (bench.gantry.position, bench.strokes) == (complex(*PARK), [])


def test_the_owner_can_vouch_for_a_setting_that_we_do_not_know_but_for_no_other(tmp_path):
    bench = Bench(GRBLHAL, tmp_path, {"9999": "1"})
    assert Arm(bench.cable.url, tmp_path, bench.clock, ("$9999",)).inspect()[1] is None
    bench.controller.machine.settings["394"] = "1.0"
    assert "$394" in Arm(bench.cable.url, tmp_path, bench.clock, ("$9999", "$394")).inspect()[1]


def test_a_move_by_another_process_is_heard_of_before_connecting(tmp_path):
    bench = Bench(GRBL, tmp_path)
    bench.ready_arm().close()
    waiting, other = bench.host(), bench.host()
    other.connect(attended=True)
    other.jog(8, 0)
    other.close()
    waiting.connect(attended=True)
    assert waiting.position is None


def test_stop_at_rest_cuts_a_coil_left_on_and_does_not_hide_a_restart(bench):
    arm = bench.ready_arm()
    arm.move(HERE)
    bench.controller.reboot()
    bench.wait(2)
    bench.controller.receive("M3 S1000\n")
    bench.wait(0.5)
    arm.stop()
    assert (len(bench.strokes), bench.gantry.power, arm.position) == (1, 0, None)


def test_board_that_reports_work_positions_is_driven_right(tmp_path):
    bench = Bench(GRBL, tmp_path, {"10": "0"})
    bench.controller.machine.g54 = 17 - 4j
    bench.ready_arm().tap(HERE)
    assert abs(bench.strokes[0][0][1] - complex(*HERE)) < 0.02


def test_serial_log_has_the_format_of_the_transcripts(bench):
    bench.ready_arm().tap(HERE)
    log = [json.loads(line) for line in (bench.folder / "serial.jsonl").read_text().splitlines()]
    assert {tuple(entry) for entry in log} == {("t", "tx"), ("t", "rx")}
    assert all(entry["rx"].endswith("\r\n") for entry in log if "rx" in entry)
    assert "\x84" in [entry.get("tx") for entry in log]
    assert [entry["t"] for entry in log] == sorted(entry["t"] for entry in log)


@pytest.mark.parametrize("number", range(36))
def test_faults_do_no_harm(number):
    outcome = faults.on_bare_arm(number, faults.FAULTS[number // 3 % len(faults.FAULTS)])
    assert outcome["struck"]
    assert not [harm for harm in faults.HARMS if outcome[harm]]


@given(st.floats(-100, 100), st.floats(-100, 100))
def test_travel_holds_the_screen_and_nothing_far_from_it(x, y):
    if abs(x) <= 32 and abs(y) <= 70:
        assert ArmPoint(x, y) in TRAVEL
    if not (-39.1 < x < 32.1 and -77.1 < y < 70.1):
        assert ArmPoint(x, y) not in TRAVEL


@given(
    st.sampled_from(DIALECTS),
    st.lists(
        st.sampled_from(
            [
                "G0 X9\n",
                "G91 G1 Y-7 F900\n",
                "M3 S1000\n",
                "G4 P0.4\n",
                "G9",
                "\n",
                "!",
                "~",
                "\x84",
                "\x18",
                "?",
                "$X\n",
                "G92 X3\n",
                "$J=G91 X4 F600\n",
                "\x85",
                0.01,
                0.3,
            ]
        ),
        max_size=12,
    ),
)
def test_connecting_brings_a_board_in_any_state_to_rest(tmp_path_factory, dialect, past):
    bench = Bench(dialect, tmp_path_factory.mktemp("board"))
    for event in past:
        bench.controller.receive(event) if isinstance(event, str) else bench.wait(event)
    bench.controller.reboot = lambda **_: None  # a board that opening the port does not reset
    arm, before = bench.ready_arm(), bench.gantry.position
    assert (bench.controller.state, bench.gantry.power) == ("Idle", 0)
    arm.move(ArmPoint(PARK.x + 10, PARK.y + 10))
    assert abs(bench.gantry.position - before - (10 + 10j)) < 0.03


@pytest.fixture
def pty_board():
    """The twin's controller on a real serial device, in real time."""
    pty = pytest.importorskip("pty", reason="needs a POSIX pseudo-terminal")
    ours, theirs = pty.openpty()
    presses, done = [], threading.Event()
    board = Controller(GRBL, pins=lambda _, step, power: power and presses.append(planner.position))
    planner, start = board.machine.planner, time.monotonic()

    def pump():
        while not done.is_set():
            ready = select.select([ours], [], [], 0.002)[0]
            board.advance(time.monotonic() - start)
            if ready:
                board.receive(os.read(ours, 256).decode("latin-1"))
            while board.output:
                os.write(ours, board.output.popleft().encode())

    thread = threading.Thread(target=pump)
    thread.start()
    yield os.ttyname(theirs), board, presses
    done.set()
    thread.join()
    os.close(ours)
    os.close(theirs)


@pytest.mark.slow
def test_bare_arm_command_moves_from_where_it_stands_and_the_port_is_locked(pty_board, tmp_path):
    device, board, presses = pty_board
    assert run("arm", "--port", device, "move", "10", "-5").returncode == 0
    assert run("arm", "--port", device, "tap", "-2.5", "0").returncode == 0
    assert presses == [7.5 - 5j]
    for bad in ("nan", "201"):
        assert refusal(run("arm", "--port", device, "tap", bad, "0"))[0] == "arm"
    holder = Arm(device, tmp_path, Clock())
    holder.connect(attended=True)
    assert "another program" in refusal(run("arm", "--port", device, "tap", "1", "1"))[1]
    holder.close()
    assert (presses, board.machine.planner.position) == ([7.5 - 5j], 7.5 - 5j)


def test_two_threads_cannot_add_their_moves_together(tmp_path):
    bench = Bench(GRBL, tmp_path)
    arm = bench.ready_arm()
    check, there = arm.check_move, ArmPoint(HERE.x + 5, HERE.y)
    other = threading.Thread(target=arm.move, args=[there])

    def let_the_other_in(target):
        start, arm.check_move = check(target), check
        other.start()
        other.join(0.3)
        return start

    writes, arm.check_move = tap_wire(bench), let_the_other_in
    arm.move(HERE)
    other.join()
    assert [text for text in writes if "G0" in text] == [
        "G91 G0 X49.000 Y97.000\n",
        "G91 G0 X5.000 Y0.000\n",
    ]
