"""The board as its serial port and its pins see it: bytes in, bytes out, steps and coil power."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterator

from physiclaw.sim.board import interpreter
from physiclaw.sim.board.dialects import FLUIDNC, GRBL, GRBLHAL, Dialect
from physiclaw.sim.board.interpreter import MUST_HOME, SOFT_LIMIT, TICK_S, Machine, axes

_REAL_TIME = "?!~\x18\x84\x85\x0c"
_BOOT_S = 1.0
# As $1, the motors' idle delay.
_ALWAYS_ENABLED = 255
# Stands for the LF of a CRLF, which grblHAL answers only after an error.
_SECOND_END = "\v"
# Ctrl-U, to FluidNC's line editor. The others drop it.
_ERASE_LINE = "\x15"

Pins = Callable[[float, complex, float], None]
"""Hears of each change at the outputs: the time, the step in machine mm, and the coil's power."""


class Controller:
    def __init__(
        self, dialect: Dialect, settings: dict[str, str] | None = None, pins: Pins | None = None
    ) -> None:
        self.dialect = dialect
        self.output: deque[str] = deque()
        self.time = 0.0
        self.pins = pins
        self.machine = Machine(dialect, self._say, dialect.settings | (settings or {}))
        self.machine.boot()
        self._input = ""
        self._urgent: list[str] = []
        self._line: Iterator[None] | None = None
        self._line_ticks = 0
        self._restart: Iterator[None] | None = None
        self._hold = ""
        self._brake_at = math.inf
        self._echo = False
        self._after_cr = False
        self._pin_power = 0.0
        self._pushed_state = self.machine.parser_state()
        self._rewind_reports()

    def reboot(self, *, fires_coil: bool = False) -> None:
        """A hard reset, which loses the machine position."""
        old = self.machine
        self.machine = Machine(self.dialect, self._say, old.settings, g54=old.g54)
        self.machine.boot()
        self.machine.coil = 1000 * fires_coil
        self._line, self._hold, self._urgent = None, "", []
        self._restart = self._come_up(_BOOT_S, "", stray_ok=False)

    def receive(self, text: str) -> None:
        if self._restart:
            return
        for char in text:
            if char in _REAL_TIME:
                self._urgent.append(char)
            elif char == "\t":
                self._echo |= self.dialect is FLUIDNC
            elif char == _ERASE_LINE:
                if self.dialect is FLUIDNC:
                    self._input = self._input[: self._input.rfind("\n") + 1]
            elif char == "\n" and self._after_cr and self.dialect is GRBLHAL:
                self._after_cr = False
                self._input += _SECOND_END + "\n"
            else:
                self._after_cr = char == "\r"
                # An idle board takes up the first line at once, which makes room for as much.
                is_idle = not (self._line or self._hold)
                waiting = self._input.partition("\n")[2] if is_idle else self._input
                if len(waiting) < self.dialect.buffer_bytes:
                    self._input += char.replace("\r", "\n")

    def advance(self, until: float) -> None:
        while self.time + TICK_S <= until:
            if not self._has_work():
                self.time += TICK_S * ((until - self.time) // TICK_S)
                return
            self.time += TICK_S
            self._tick()

    def _has_work(self) -> bool:
        if self._restart or self._urgent:
            return True
        if self._hold.endswith(":0"):
            return False
        return bool(self._hold or self._line or self.machine.moving or "\n" in self._input)

    def _say(self, line: str) -> None:
        self.output.append(line + "\r\n")

    def _tick(self) -> None:
        machine, before = self.machine, self.machine.planner.position
        if self._restart:
            if next(self._restart, True):
                self._restart = None
        else:
            if self.dialect is FLUIDNC:
                self._interpret()
            # A busy interpreter looks up only every 50 ms.
            busy = self._line and (machine.dwelling or self.dialect is FLUIDNC) and not self._hold
            if not busy or self._line_ticks % round(0.05 / TICK_S) == 0:
                if "!" in self._urgent and self.dialect is not FLUIDNC:  # a hold beats a resume
                    self._urgent = [each for each in self._urgent if each != "~"]
                while self._urgent and not self._restart:
                    self._obey(self._urgent.pop(0))
            if self.dialect is not FLUIDNC and not self._restart:
                self._interpret()
            self._step()
        step = machine.planner.position - before
        if self.pins and (step or machine.coil != self._pin_power):
            self.pins(self.time, step, machine.coil)
        self._pin_power = machine.coil

    def _interpret(self, *, despite_hold: bool = False) -> None:
        self._line_ticks += 1
        while despite_hold or not self._hold:
            if not self._line:
                line, ended, rest = self._input.partition("\n")
                if not ended:
                    return
                self._input = rest
                if line == _SECOND_END and not self.machine.sticky_error:
                    continue
                self._line, self._line_ticks = self.machine.execute(line), 0
                if self._echo:
                    self._say(line)
            if not next(self._line, True):
                return
            self._line = None

    def _step(self) -> None:
        machine, planner = self.machine, self.machine.planner
        was_busy = planner.busy
        braking = bool(self._hold) and self.time >= self._brake_at
        planner.tick(TICK_S, braking=braking)
        machine.settling_s -= TICK_S
        if was_busy and not planner.busy and self._hold == "Hold:1" and not braking:
            # The move ended before the hold took effect, so what waits runs, up to its first dwell.
            self._interpret(despite_hold=True)
        if was_busy and not planner.busy and self.dialect is GRBL:
            delay_ms = int(machine.settings["1"])
            machine.settling_s = 0 if delay_ms == _ALWAYS_ENABLED else delay_ms / 1000
        if self._hold and not planner.speed and (braking or not planner.busy):
            if self._hold == "Jog":
                planner.clear()
                machine.target, self._hold = planner.position, ""
            else:
                self._hold = self._hold[:4] + ":0"
                machine.coil *= self._hold != "Door:0"
        machine.jogging &= planner.busy

    def _obey(self, command: str) -> None:
        machine = self.machine
        if command == "\x18":
            self._reset()
        elif command == "\x0c":
            self._echo = False
        elif (self.dialect, machine.alarm) == (GRBL, -SOFT_LIMIT):
            pass  # after a soft limit Grbl hears nothing but a reset
        elif command == "?":
            self._say(self._report())
            pushes = self.dialect is GRBLHAL and int(machine.settings["10"]) & 512
            if pushes and self._pushed_state != (state := machine.parser_state()):
                self._pushed_state = state
                self._say(state)
        elif command == "~":
            self._hold = ""
        elif not machine.alarm and (command != "\x85" or machine.jogging):
            if not self._hold:
                self._brake_at = self.time + self.dialect.queued_s
            self._hold = {"!": "Hold:1", "\x84": "Door:2", "\x85": "Jog"}[command]
            if command == "\x84":
                words = "INFO: Check door" if self.dialect is FLUIDNC else "Check Door"
                self._say(f"[MSG:{words}]")

    def _reset(self) -> None:
        machine = self.machine
        in_motion = machine.planner.speed > 0
        survivor = ""
        if self.dialect is FLUIDNC and not self._line:
            # Its line editor keeps what it has taken in: half a line, or in a hold a whole one.
            first, ended, _ = self._input.partition("\n")
            survivor = first + ended if self._hold or not ended else ""
        if in_motion:
            self._say("ALARM:3")
            machine.alarm = 3
        elif machine.alarm == interpreter.BAD_CONFIGURATION:
            machine.alarm = 0
        elif abs(machine.alarm) == SOFT_LIMIT:
            machine.alarm = int(self.dialect is GRBL)
        if self.dialect is not FLUIDNC or not in_motion:
            machine.coil = 0
            machine.planner.clear()
        self._restart = self._come_up(
            self.dialect.alarm_reset_s if in_motion else 0.02 * (self.dialect is GRBL),
            survivor,
            stray_ok=self.dialect is GRBL and self._line is not None,
        )

    def _come_up(self, seconds: float, survivor: str, *, stray_ok: bool) -> Iterator[None]:
        for tick in range(round(seconds / TICK_S)):
            if tick * TICK_S < self.dialect.queued_s:  # FluidNC plays out the steps it had queued
                self.machine.planner.tick(TICK_S, braking=False)
            yield
        self.machine.forget()
        self._line, self._hold, self._input = None, "", survivor
        self._rewind_reports()
        settings = self.machine.settings
        if stray_ok:
            self._say("ok")
        self._say("")
        self._say(settings.get("banner", self.dialect.banner))
        if self.machine.alarm == MUST_HOME:
            self._say(f"ALARM:{MUST_HOME}")
        elif "N0" in settings:
            self._say(f">{settings['N0']}:ok")

    def _rewind_reports(self) -> None:
        self._until_offset, self._until_overrides = (1, 0) if self.dialect is GRBLHAL else (0, 1)

    @property
    def state(self) -> str:
        if self.machine.alarm:
            return "Alarm"
        if self.machine.jogging:
            return "Jog"
        return self._hold or ("Run" if self.machine.moving else "Idle")

    def _report(self) -> str:
        machine, mask = self.machine, int(self.machine.settings["10"])
        offset, position = machine.g54 + machine.g92, machine.planner.position
        fields = [
            self.state,
            f"MPos:{axes(position)}" if mask & 1 else f"WPos:{axes(position - offset)}",
        ]
        if self.dialect is GRBLHAL and mask & 2:
            fields.append("Bf:100,1023")
        if self.dialect is not GRBLHAL or mask & 8:
            fields.append(f"FS:{machine.planner.speed * 60 * math.sqrt(2):.0f},{machine.coil:.0f}")
        if not self._until_offset or machine.offset_changed:
            fields.append(f"WCO:{axes(offset)}")
            self._until_offset, machine.offset_changed = 10, False
            self._until_overrides = max(1, self._until_overrides)
        if not self._until_overrides:
            fields.append("Ov:100,100,100|A:S" if machine.coil > 0 else "Ov:100,100,100")
            self._until_overrides = 10
        self._until_offset -= 1
        self._until_overrides -= 1
        return f"<{'|'.join(fields)}>"
