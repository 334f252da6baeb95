"""The arm: every move passes one check, and every press ends itself on the board."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Concatenate, ParamSpec

from physiclaw.arm import firmware
from physiclaw.arm.board import LIFT_S, Board, BoardFault, RejectedError
from physiclaw.arm.heat import BUDGET_S, Heat
from physiclaw.arm.ports import find_port, open_port
from physiclaw.arm.safety import why_unsafe
from physiclaw.arm.state import Inspection, SavedState
from physiclaw.arm.travel import SAME_PLACE_MM, ArmPoint, Travel
from physiclaw.arm.wire import Wire
from physiclaw.clock import Clock
from physiclaw.errors import ArmError, PhysiclawError, StoppedError
from physiclaw.latch import Latch
from physiclaw.supervisor import NeedsPersonError

# Full power seats the core. iOS needs about 50 ms of contact, so this is also a whole tap.
STRIKE_S = 0.08
# At two thirds of this, a still press reads as a tap.
HOLD_POWER = 750
# The longest axis of the gantry.
MOST_JOG_MM = 200.0
_MOST_COOLING_S = 15.0
# A reset board can fire the coil for about this long.
_OPENING_HEAT_S = 1.0
# Far below the rig's 167 mm/s, so that a cautiously configured board is not called silent.
_SLOWEST_MM_S = 25.0
# Each motor rounds to a step of 0.0125 mm; coarser gearing is allowed for.
_ROUNDING_MM = 0.1
# G-code is written with three decimals.
_LEAST_STEP_MM = 0.001
_STRIKE = ["M3 S1000", f"G4 P{STRIKE_S}"]


P = ParamSpec("P")
Mover = Callable[[ArmPoint], None]
"""Brings the arm to a press once the coil is cool enough. It may raise, to call the press off."""


def _one_at_a_time(
    method: Callable[Concatenate[Arm, P], None],
) -> Callable[Concatenate[Arm, P], None]:
    """Moves are relative, so nobody else may move the arm between a check and its move."""

    def locked(arm: Arm, /, *arguments: P.args, **options: P.kwargs) -> None:
        with arm._talking:
            method(arm, *arguments, **options)

    return locked


class Arm:
    """`position` is None while it is unknown, and then only `jog` moves.

    Moves are sent relative to where the arm stands, so a board that has lost its coordinates cannot
    drive it into the frame.
    """

    def __init__(
        self, port: str, folder: Path, clock: Clock, harmless_settings: Collection[str] = ()
    ) -> None:
        self._port, self._folder, self._clock = port, folder, clock
        self._harmless_settings = harmless_settings
        self.latch = Latch(folder)
        self.position: ArmPoint | None = None
        self.travel = Travel.around_origin(0)
        self.park_at: ArmPoint | None = None
        self.rests: Sequence[ArmPoint] = ()
        """Other places beside the glass where it is out of the camera's way."""
        self.firmware = ""
        self.moved_at = -math.inf
        self.on_disconnect: Callable[[PhysiclawError], None] = lambda _: None
        self.check_interrupt: Callable[[], None] = lambda: None
        """Asked just before each press, and during long waits. It raises to call them off."""
        self.could_not_write = False
        """Its last try at saving where it is. It makes no move without that."""
        self.is_log_paused = False
        """Keeps traffic out of the log, where moves would spell out a secret."""
        self._recall()
        self._board: Board | None = None
        self._reported = ArmPoint(0, 0)
        self._talking = threading.RLock()

    @property
    def heat(self) -> float:
        """The share of the heat budget that is in use."""
        return self._heat.level(self._clock.now()) / BUDGET_S

    @property
    def parked(self) -> bool:
        at, park = self.position, self.park_at
        return bool(at and park and math.dist(at, park) < SAME_PLACE_MM)

    @property
    def is_out_of_view(self) -> bool:
        """At park, or at another of its rests."""
        return self.parked or bool(self.park_at and self.position in self.rests)

    def _recall(self) -> None:
        self.saved = SavedState.load(self._folder)
        since_s = max(0, time.time() - self.saved.saved_at)
        self._heat = Heat(self.saved.heat_s, self._clock.now() - since_s)

    def find_port(self) -> str:
        return find_port(self._port)

    def connect(self, attended: bool) -> None:
        """Open the port. Only a clean shutdown beside the glass leaves the position known."""
        port = self.find_port()
        self.latch.check()
        self._recall()  # another process may have moved the arm meanwhile
        if not (attended or self.saved.parked):
            raise NeedsPersonError(
                "arm",
                "the arm was not left at park, and opening its port can drop the stylus",
                "If the stylus is down, switch the rig off. Otherwise check that a press where the "
                "tip stands would do no harm.",
            )
        trusted, left_at = self.saved.parked and self.saved.clean, self.saved.at or self.park_at
        with self._opening(port) as board:
            self.firmware = firmware.identify(board)
            if reason := self._unlock_if_safe(board, self.firmware):
                recovery = "Correct that on the board. `physiclaw firmware check` lists the rest."
                raise NeedsPersonError("firmware", reason, recovery)
            self._remember(self.saved.parked)
        self._board, self.position = board, left_at if trusted else None

    def inspect(self) -> tuple[str, str | None, list[firmware.Difference]]:
        """The firmware's name, why it is unsafe if it is, and how it differs from ours."""
        with self._opening(self.find_port()) as board:
            name = firmware.identify(board)
            differences = firmware.differences(board, name)
            unsafe = self._unlock_if_safe(board, name)
        board.wire.close()
        return name, unsafe, differences

    def _unlock_if_safe(self, board: Board, name: str) -> str | None:
        """Returns why it is unsafe, if it is."""
        reason = why_unsafe(board, name, self._harmless_settings)
        try:
            if not reason:
                self._reported = board.unlock().position
        except RejectedError as error:
            reason = f"it stays locked in an alarm ({error})"
        Inspection(firmware=name, unsafe=reason).save(self._folder)
        return reason

    @contextmanager
    def _opening(self, port: str) -> Iterator[Board]:
        """A board that has been stopped on `port`, which is closed again if anything goes wrong."""
        wire = Wire(
            open_port(port), self._clock, self._folder / "serial.jsonl", lambda: self.is_log_paused
        )
        self._heat.add(_OPENING_HEAT_S, self._clock.now())
        try:
            board = Board(wire, self._clock, self.latch.check)
            board.greet()
            yield board
        except BaseException as error:
            wire.close()
            if isinstance(error, BoardFault | OSError):
                raise _unreachable(port, error) from error
            raise

    def close(self) -> None:
        with self._talking:
            if self._board:
                with suppress(PhysiclawError):
                    if self.is_out_of_view and not self.latch:
                        with self._conversation():  # a restart that nobody noticed is not clean
                            pass
                    self._remember(self.saved.parked, clean=self.is_out_of_view)
                self._hang_up()

    def stop(self) -> None:
        """Latch the emergency stop from any thread. A move or press under way sees it in 10 ms."""
        self.latch.set()
        if self._talking.acquire(timeout=3):
            try:
                # An idle board is told too, in case its coil is on for a reason we do not know.
                if self._board:
                    self._abort(self._board)
            finally:
                self._talking.release()

    def check_link(self) -> None:
        """Ask the board where it is, so that a pulled cable shows. Nothing moves."""
        if self._board and not self.latch:
            with suppress(PhysiclawError), self._conversation():  # the status tells of it
                pass

    def check_called_off(self) -> None:
        self.latch.check()
        self.check_interrupt()

    def wait_for(self, condition: Callable[[], object], seconds: float) -> bool:
        """Wait as the clock does, unless the stop or an interrupt ends it."""

        def met() -> object:
            self.check_called_off()
            return condition()

        return self._clock.wait_for(met, seconds)

    @_one_at_a_time
    def locate(self, position: ArmPoint | None) -> None:
        """Take the word of the camera or of a person for where the arm stands."""
        self.position = position
        self._remember(self.is_out_of_view)

    def check_move(self, target: ArmPoint) -> ArmPoint:
        """The one check before any byte is sent. Returns where the move would start."""
        self.latch.check()
        if not (math.isfinite(target.x) and math.isfinite(target.y)):
            raise ArmError(f"{tuple(target)} is not a place", "Give finite numbers.")
        if self.position is None:
            raise ArmError("the arm's position is unknown", "Run `physiclaw calibrate --check`.")
        if target not in self.travel:
            raise ArmError(
                f"({target.x:.1f}, {target.y:.1f}) mm is outside the travel limits",
                "Aim at a place within them.",
            )
        return self.position

    @_one_at_a_time
    def move(self, target: ArmPoint) -> None:
        start = self.check_move(target)
        with self._conversation() as board:
            if step := _step(start, target):
                self._remember(parked=False)
                board.run([f"G91 G0 {step}"])
                # A move's `ok` means only that it is queued. The dwell's means that it is over.
                board.run(["G4 P0"], math.dist(start, target) / _SLOWEST_MM_S)
                self._arrive(board, start, target)
        if self.is_out_of_view:
            self._remember(parked=True)

    def park(self) -> None:
        if self.park_at:
            self.move(self.park_at)

    def retreat(self) -> None:
        """Leave the camera's view by the shortest way. One motor covers both axes' distances."""
        if self.park_at:
            x, y = self.check_move(self.park_at)
            # The choice of a rest would tell where a secret's last key is.
            places = [self.park_at, *(() if self.is_log_paused else self.rests)]
            self.move(min(places, key=lambda place: abs(place.x - x) + abs(place.y - y)))

    @_one_at_a_time
    def jog(self, dx: float, dy: float, *, tap: bool = False) -> None:
        """Move from wherever the arm stands, on a person's say. Its position is unknown after."""
        travel, park_at = self.travel, self.park_at
        self.position, self.park_at = ArmPoint(0, 0), None
        self.travel = Travel.around_origin(MOST_JOG_MM)
        try:
            (self.tap if tap else self.move)(ArmPoint(dx, dy))
        finally:
            self.position, self.travel, self.park_at = None, travel, park_at

    def tap(self, at: ArmPoint, *, approach: Mover | None = None) -> None:
        self._press(at, [*_STRIKE, "M5"], at, STRIKE_S, approach)

    def double_tap(self, at: ArmPoint, *, approach: Mover | None = None) -> None:
        self._press(at, [*_STRIKE, "M5", "G4 P0.1", *_STRIKE, "M5"], at, 2 * STRIKE_S, approach)

    def stroke(
        self,
        start: ArmPoint,
        end: ArmPoint,
        mm_per_min: float,
        rest_s: tuple[float, float] = (0, 0),
        *,
        approach: Mover | None = None,
    ) -> None:
        """Press at `start`, slide to `end` and lift, resting before and after the slide.

        With `end` at `start` this is a long press.
        """
        self.check_move(end)
        before, after = ([f"G4 P{rest:.2f}"] if rest else [] for rest in rest_s)
        slide = [f"G91 G1 {step} F{mm_per_min:.0f}"] if (step := _step(start, end)) else []
        # Grbl drives CoreXY at 71% of the feed. Speeding up and slowing down adds a little.
        mm_s = mm_per_min / 60 * (0.7 if self.firmware == "Grbl" else 1)
        held_s = sum(rest_s) + (math.dist(start, end) / mm_s + 0.2 if slide else 0)
        # After a rejected line grblHAL rejects M5 too, unless an empty line comes first.
        lines = [*_STRIKE, f"M3 S{HOLD_POWER}", *before, *slide, *after, "", "M5"]
        self._press(start, lines, end, STRIKE_S + held_s * HOLD_POWER / 1000, approach)

    @_one_at_a_time
    def _press(
        self,
        start: ArmPoint,
        lines: list[str],
        end: ArmPoint,
        heat_s: float,
        approach: Mover | None,
    ) -> None:
        self.check_move(start)
        wait_s = self._heat.wait_s(heat_s, self._clock.now())
        if not wait_s <= _MOST_COOLING_S:
            raise ArmError(
                "this press would overheat the coil",
                f"Let it cool for {wait_s:.0f} s." if wait_s < math.inf else "Press for less long.",
            )
        self.wait_for(lambda: False, wait_s)
        if approach:
            approach(start)
        self.move(start)
        self.check_interrupt()
        try:
            with self._conversation() as board:
                self._heat.add(heat_s, self._clock.now())
                # So the board lifts the stylus even if the cable is cut or this process dies now.
                board.run_whole(lines, 3 * heat_s)
                board.run([f"G4 P{LIFT_S}"], LIFT_S)
                self._arrive(board, start, end)
        except PhysiclawError as error:
            reason = f"{error.reason}; the press may have happened, and was not repeated"
            raise error.reworded(reason) from error

    def _arrive(self, board: Board, start: ArmPoint, target: ArmPoint) -> None:
        x, y = self._reported
        self._reported = self._confirm(
            board, ArmPoint(x + target.x - start.x, y + target.y - start.y)
        )
        self.position, self.moved_at = target, self._clock.now()

    def _confirm(self, board: Board, expected: ArmPoint) -> ArmPoint:
        report = board.report()
        if report.state != "Idle" or report.power:
            raise BoardFault(f"the board is in {report.state} with the coil at S{report.power}")
        if math.dist(report.position, expected) > _ROUNDING_MM:
            raise BoardFault("the board is not where it was sent")
        return report.position

    @contextmanager
    def _conversation(self) -> Iterator[Board]:
        """Talk to a board known to be at rest. Whatever goes wrong, the coil is cut."""
        with self._talking:
            if not (board := self._board):
                raise ArmError("the board is not connected", "Run `physiclaw retry`.")
            try:
                self._confirm(board, self._reported)
                yield board
            except (StoppedError, KeyboardInterrupt):
                self.latch.set()
                self._abort(board)
                raise
            except (BoardFault, OSError) as fault:
                self.position = None
                self._abort(board)
                raise ArmError(
                    f"{_describe(fault)}, so the arm's position is unknown",
                    "Check the cable and the power. A peek finds the arm again by its marker; "
                    "without one, run `physiclaw calibrate --check`.",
                ) from fault

    def _abort(self, board: Board) -> None:
        position, self.position = self.position, None
        # A reply that went missing should not cost the connection, so there is a second try.
        for _ in range(2):
            try:
                rest = board.abort()
                reported = (rest or Board(board.wire, self._clock, lambda: None).report()).position
            except (BoardFault, OSError) as error:
                fault, position = error, None
                continue
            if position and rest:
                dx, dy = reported.x - self._reported.x, reported.y - self._reported.y
                self.position = ArmPoint(position.x + dx, position.y + dy)
            self._reported = reported
            return
        self._hang_up()
        self.on_disconnect(_unreachable(self._port or "USB", fault))

    def _hang_up(self) -> None:
        if self._board:
            self._board.wire.close()
        self._board = self.position = None

    def _remember(self, parked: bool, clean: bool = False) -> None:
        heat_s = self._heat.level(self._clock.now())
        if (parked, clean) != (self.saved.parked, self.saved.clean) or heat_s > self.saved.heat_s:
            at = self.position if clean and not self.parked else None
            rest = SavedState(
                parked=parked, clean=clean, heat_s=heat_s, saved_at=time.time(), at=at
            )
            self.could_not_write = True
            rest.save(self._folder)
            self.could_not_write = False
            self.saved = rest


def _step(start: ArmPoint, end: ArmPoint) -> str:
    dx, dy = end.x - start.x, end.y - start.y
    return f"X{dx:z.3f} Y{dy:z.3f}" if math.hypot(dx, dy) >= _LEAST_STEP_MM else ""


def _describe(fault: Exception) -> str:
    return str(fault) if isinstance(fault, BoardFault) else f"the serial link failed ({fault})"


def _unreachable(port: str, fault: Exception) -> PhysiclawError:
    return ArmError(
        f"{port}: {_describe(fault)}",
        "Check the cable, the power and the board's configuration. If the stylus is down, "
        "switch the rig off.",
    )
