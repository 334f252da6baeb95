"""The Grbl protocol, as FluidNC, Grbl and grblHAL all speak it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from physiclaw.arm.travel import ArmPoint
from physiclaw.arm.wire import Wire
from physiclaw.clock import Clock

# The return spring needs this long; moving sooner drags the tip across the glass.
LIFT_S = 0.2
_HOLD, _RESUME, _DOOR, _RESET = "!", "~", "\x84", "\x18"
# FluidNC keeps the first line that came during a hold, and runs it even after a reset.
_HARMLESS_LINE = "G4 P0"
# On FluidNC half a line outlives a reset, and whatever we sent next would complete it. Ctrl-U
# erases it, and Ctrl-L ends the echo that this starts. Should any of it remain, "@" makes it an
# error, which on grblHAL sticks until the empty line.
_SPOIL_HALF_LINE = "\x15\x0c@\n\n"
# Grbl drops whatever does not fit its buffer, and says nothing.
_MOST_BYTES, _LONGEST_LINE = 127, 79
_REPLY_S = 2.0
# Opening the port can reset the board, whose boot loader must not be spoken to.
_BOOT_S = 2.0
# FluidNC may first spend a while looking for Wi-Fi.
_SLOW_BOOT_S = 12.0
_NOT_OURS = "does not answer like FluidNC, Grbl or grblHAL"
_BANNER = re.compile(r"Grbl(HAL)? \d")
_REPORT = re.compile(r"<([A-Za-z]+(?::\d+)?)\|[MW]Pos:(-?\d+\.\d+),(-?\d+\.\d+)[^<>]*>")
_POWER = re.compile(r"\|FS:[\d.]+,(\d+)")


class BoardFault(Exception):  # noqa: N818
    """The board did not do as it was told, or we cannot know that it did."""


class RejectedError(BoardFault):
    """It answered, with an error or an alarm."""


@dataclass(frozen=True)
class Report:
    state: str
    position: ArmPoint
    power: int | None
    """None if the board leaves it out."""


def _report(line: str) -> Report | None:
    if not (match := _REPORT.fullmatch(line)):
        return None
    power = _POWER.search(line)
    return Report(
        match[1], ArmPoint(float(match[2]), float(match[3])), int(power[1]) if power else None
    )


def _one_write(lines: Sequence[str], ending: str = "") -> str:
    text = "".join(line + "\n" for line in lines) + ending
    if len(text) > _MOST_BYTES or not all(
        len(line) <= _LONGEST_LINE and line.isascii() and line.isprintable() for line in lines
    ):
        raise ValueError(f"not safe to send: {text!r}")
    return text


class Board:
    """One conversation. `interrupt` is called every 10 ms of waiting, and may raise to end it."""

    def __init__(self, wire: Wire, clock: Clock, interrupt: Callable[[], None]) -> None:
        self.wire, self._clock, self._interrupt = wire, clock, interrupt
        self._restarted = False
        self.announced = False
        """Whether it answered the latest reset with a banner, by which we notice a restart."""
        self.start_up_lines: list[str] = []
        """What Grbl ran by itself after that reset."""

    def greet(self) -> None:
        """Stop a board that has just been opened, whatever it was left doing.

        It can then be asked about itself. `unlock` makes it ready to move.
        """
        if not any(map(_BANNER.match, self._lines(_BOOT_S))):
            self._await_report(lambda _: True, _SLOW_BOOT_S)
        self._reset()

    def unlock(self) -> Report:
        self._come_to_rest()
        # A leftover G92 would vanish at the next reset and make the reported position jump.
        self.run(["G92.1"])
        return self.report()

    def run(self, lines: Sequence[str], seconds: float = 0.0) -> list[str]:
        """Send `lines` in one write and wait for every `ok`, allowing `seconds` for the work.

        Returns whatever else the board said.
        """
        return self._send(_one_write(lines), seconds)

    def run_whole(self, lines: Sequence[str], seconds: float) -> None:
        """As `run`, but if the write is cut short, none of it runs. The board must be at rest.

        It is held until the write's last byte. After a fault, only `abort` may follow: anything
        that ended the hold would run the part that did arrive.
        """
        text = _one_write([_HARMLESS_LINE, *lines], _RESUME)
        self._interrupt()
        self.wire.write(_HOLD)
        deadline = self._clock.now() + _REPLY_S
        while self.report().state != "Hold:0":
            if self._clock.now() > deadline:
                raise BoardFault("the board did not hold before the press")
        self._send(text, seconds)

    def _send(self, text: str, seconds: float) -> list[str]:
        self._interrupt()
        self.wire.write(text)
        replies, pending = [], text.count("\n")
        for line in self._replies(seconds + _REPLY_S):
            if line != "ok":
                replies.append(line)
            elif not (pending := pending - 1):
                return replies
        raise BoardFault("the board stopped answering")

    def report(self) -> Report:
        """Where the board stands. Anything else that it has said meanwhile is a fault."""
        self._interrupt()
        self.wire.write("?")
        for line in self._replies(_REPLY_S):
            if report := _report(line):
                return report
            if not line.startswith("[MSG:"):
                raise BoardFault(f"the board said {line!r} out of turn")
        raise BoardFault("the board stopped answering")

    def any_report(self) -> Report | None:
        """As `report`, from a board that may talk unasked."""
        return self._await_report(lambda _: True, _REPLY_S)

    def abort(self) -> Report | None:
        """Stop, cut the coil and empty the board's queues. Returns a report if no step was lost."""
        braked = self._reset()
        alarmed, rest = self._come_to_rest()
        return rest if braked and braked.position == rest.position and not alarmed else None

    def _reset(self) -> Report | None:
        """Returns where the board braked, if it is sure to have kept count of its steps.

        The door command brakes and then cuts the coil; a reset in motion would lose steps. No line
        may be sent between the two, as FluidNC would run it after the reset.
        """
        self.wire.write(_DOOR)
        braked = self._await_report(lambda r: r.state.startswith(("Door:0", "Alarm")), 0.8)
        restarted = self._restarted
        self.wire.write(_RESET)
        self.announced = any(map(_BANNER.match, self._lines(3.0)))
        self._restarted = False
        # A line that survived the reset adds an `ok` of its own. `$G` marks where ours end.
        self.wire.write(f"{_SPOIL_HALF_LINE}M5\n$G\n")
        replies = self._lines(_REPLY_S + 2)
        said = list(takewhile(lambda line: not line.startswith("[GC:"), replies))
        if "ok" not in replies:
            silent = "stopped answering" if self.announced else _NOT_OURS
            raise BoardFault(f"the board {silent}")
        self.start_up_lines = [line[1:] for line in said if re.match(">.*[A-Z]", line)]
        intact = braked and braked.state == "Door:0" and self.announced and not restarted
        return braked if intact else None

    def _come_to_rest(self) -> tuple[bool, Report]:
        """After a reset. Returns whether an alarm had to be cleared, and where the board stands."""
        quiet = Board(self.wire, self._clock, lambda: None)
        if alarmed := quiet.report().state.startswith("Alarm"):
            quiet.run(["$X"])
        quiet.run(["G21 G90", "M5", f"G4 P{LIFT_S}"], 3.0)
        if (rest := quiet.report()).power:
            raise BoardFault("the coil is still on after M5: switch the rig off")
        return alarmed, rest

    def _await_report(self, wanted: Callable[[Report], bool], seconds: float) -> Report | None:
        deadline = self._clock.now() + seconds
        while self._clock.now() < deadline:
            self.wire.write("?")
            for line in self._lines(0.05):
                if (report := _report(line)) and wanted(report):
                    return report
        return None

    def _lines(self, seconds: float, each_poll: Callable[[], None] = lambda: None) -> Iterator[str]:
        deadline = self._clock.now() + seconds
        while self._clock.now() < deadline:
            each_poll()
            if line := self.wire.poll():
                self._restarted |= bool(_BANNER.match(line))
                yield line

    def _replies(self, seconds: float) -> Iterator[str]:
        for line in self._lines(seconds, self._interrupt):
            if _BANNER.match(line):
                raise BoardFault("the board restarted")
            if line.startswith(("error:", "ALARM:")):
                raise RejectedError(f"the board answered {line}")
            yield line
