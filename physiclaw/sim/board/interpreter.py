"""Carry out lines: G-code and `$` commands. Each `yield` lets one tick of time pass."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from physiclaw.sim.board import fluidnc, gcode
from physiclaw.sim.board.dialects import FLUIDNC, GRBL, GRBLHAL, Dialect
from physiclaw.sim.board.gcode import RejectedError
from physiclaw.sim.board.planner import Planner

TICK_S = 0.002
# Two alarms that a board can boot in.
MUST_HOME, BAD_CONFIGURATION = 11, 152
# The alarm at a soft limit. It is negated until the line that caused it is over.
SOFT_LIMIT = 2
_TRAVEL_MM = 200
# The bits of $22 that make grblHAL insist on homing.
_HOMING_REQUIRED = 0b101


def axes(point: complex) -> str:
    return f"{point.real:z.3f},{point.imag:z.3f},0.000"


@dataclass(frozen=True)
class Modes:
    motion: int = gcode.RAPID
    distance: int = gcode.ABSOLUTE
    spindle: int = gcode.COIL_OFF
    feed: float = 0
    power: float = 0

    @property
    def is_on(self) -> bool:
        return self.spindle == gcode.COIL_ON


@dataclass
class Machine:
    """What the interpreter shares with the controller's real-time side."""

    dialect: Dialect
    say: Callable[[str], None]
    settings: dict[str, str]
    """Numbered settings, and for FluidNC overrides of its configuration's keys by name.

    "invalid" names a key that FluidNC does not know, and "banner" is its own start message.
    """
    planner: Planner = field(default_factory=Planner)
    modes: Modes = field(default_factory=Modes)
    target: complex = 0j
    g54: complex = 0j
    g92: complex = 0j
    coil: float = 0
    alarm: int = 0
    jogging: bool = False
    settling_s: float = 0
    dwelling: bool = False
    sticky_error: int = 0
    offset_changed: bool = False
    interrupted: Modes | None = None
    """The modes of a line that is waiting for motion to end."""

    @property
    def moving(self) -> bool:
        return self.planner.busy or self.settling_s > 0

    @property
    def misconfigured(self) -> bool:
        return "invalid" in self.settings

    def boot(self) -> None:
        if self.misconfigured:
            self.alarm = BAD_CONFIGURATION
        elif self.dialect is GRBLHAL and not _HOMING_REQUIRED & ~int(self.settings["22"]):
            self.alarm = MUST_HOME

    def execute(self, line: str) -> Iterator[None]:
        code = gcode.strip(line)
        try:
            if len(line if self.dialect is FLUIDNC else code) > self.dialect.longest_line:
                raise RejectedError(self.dialect.errors["long"])
            if code.startswith("$J="):
                self._jog(gcode.parse(code[3:], self.dialect))
            elif code.startswith("$"):
                self._command(code[1:])
            elif code:
                if self.sticky_error:
                    raise RejectedError(self.sticky_error)
                # After a soft limit FluidNC is in Alarm, yet runs what comes.
                runs_on = (self.dialect, self.alarm) == (FLUIDNC, SOFT_LIMIT)
                if self.jogging or (self.alarm and not runs_on):
                    raise RejectedError(9)
                yield from self._block(gcode.parse(code, self.dialect))
        except RejectedError as rejected:
            self.say(f"error:{rejected.code}")
            if self.dialect is FLUIDNC:
                self.say(f"[MSG:ERR: Bad GCode: {line}]")
            self.sticky_error = rejected.code * (self.dialect is GRBLHAL)
        else:
            self.sticky_error = 0
            if (self.dialect, self.alarm) != (FLUIDNC, -SOFT_LIMIT):
                self.say("ok")
            else:
                self.alarm = SOFT_LIMIT

    def _aim(self, values: dict[str, float], distance: int) -> complex:
        base = self.target if distance == gcode.RELATIVE else self.g54 + self.g92
        x = base.real + values["X"] if "X" in values else self.target.real
        return complex(x, base.imag + values["Y"] if "Y" in values else self.target.imag)

    def _mm_s(self, feed: float) -> float:
        # Grbl applies the feed to the motors, which on CoreXY turn faster than the carriage moves.
        return feed / 60 / (math.sqrt(2) if self.dialect is GRBL else 1)

    def _wait(self, seconds: float) -> Iterator[None]:
        for _ in range(round(seconds / TICK_S)):
            yield

    def _finish_moves(self, modes: Modes) -> Iterator[None]:
        self.interrupted = modes
        while self.moving:
            yield
        self.interrupted = None

    def _block(self, block: gcode.Block) -> Iterator[None]:
        g, values, old = block.g, block.values, self.modes
        modes = Modes(
            int(min(g & {gcode.RAPID, gcode.FEED}, default=old.motion)),
            int(min(g & {gcode.ABSOLUTE, gcode.RELATIVE}, default=old.distance)),
            int(block.m or old.spindle),
            values.get("F", old.feed),
            values.get("S", old.power),
        )
        moves = not g & {gcode.SET_G54, gcode.SET_G92} and ("X" in values or "Y" in values)
        if moves and modes.motion == gcode.FEED and not modes.feed:
            raise RejectedError(22)
        if modes.spindle != old.spindle or (modes.is_on and modes.power != old.power):
            yield from self._finish_moves(modes)
            self._switch_coil(modes)
            if not old.is_on and self.coil:
                yield from self._wait(self._spin_up_s())
        self.modes = modes
        if gcode.DWELL in g:
            yield from self._finish_moves(modes)
            step = self.dialect.dwell_step_s
            self.dwelling = True
            yield from self._wait(math.ceil(round(values["P"] / step, 6)) * step)
            self.dwelling = False
        if g & {gcode.SET_G54, gcode.SET_G92, gcode.CLEAR_G92}:
            shift = self.target - self._aim(values, gcode.ABSOLUTE)
            self.g54 += shift * (gcode.SET_G54 in g)
            self.g92 = 0j if gcode.CLEAR_G92 in g else self.g92 + shift * (gcode.SET_G92 in g)
            self.offset_changed = self.dialect is not FLUIDNC
        if moves:
            yield from self._move(self._aim(values, modes.distance))

    def _spin_up_s(self) -> float:
        return float(self.settings.get("394", 0)) + float(self.settings.get("spinup_ms", 0)) / 1000

    def _switch_coil(self, modes: Modes) -> None:
        if self.misconfigured:  # the output was never set up
            return
        if modes.is_on:
            dark = self.settings["32"] == "1" and modes.motion == 0 and self.dialect is not GRBLHAL
            most = math.inf if self.dialect is FLUIDNC else float(self.settings["30"])
            self.coil = 0 if dark else min(modes.power, most)
        elif self.settings.get("s0_with_disable") != "false" or not modes.power:
            self.coil = 0

    def _move(self, target: complex) -> Iterator[None]:
        inside = all(-_TRAVEL_MM <= axis <= 0 for axis in (target.real, target.imag))
        if inside or self.settings["20"] == "0" or self.dialect is GRBLHAL:
            self.target = target
            self.planner.add(target, self._mm_s(self.modes.feed) if self.modes.motion else math.inf)
            return
        if self.dialect is FLUIDNC:
            self.say("ok")
        self.say("ALARM:2")
        self.alarm = -SOFT_LIMIT
        yield from self._wait(0.5)
        self.say("[MSG:Reset to continue]")
        while self.dialect is GRBL:
            yield

    def _jog(self, block: gcode.Block) -> None:
        if "F" not in block.values:
            raise RejectedError(22)
        distance = gcode.RELATIVE if gcode.RELATIVE in block.g else self.modes.distance
        self.target = self._aim(block.values, distance)
        self.planner.add(self.target, self._mm_s(block.values["F"]))
        self.jogging = True

    def _command(self, command: str) -> None:
        name, writes, value = command.partition("=")
        if name == "X":
            if self.alarm in (BAD_CONFIGURATION, MUST_HOME):
                raise RejectedError(46 if self.alarm == MUST_HOME else 152)
            if self.alarm != SOFT_LIMIT:
                self.alarm = 0
        elif name == "H":
            raise RejectedError(5)
        elif writes:
            self._write_setting(name, value)
        else:
            for line in self._answer(name):
                self.say(line)

    def _write_setting(self, name: str, value: str) -> None:
        if self.moving:
            raise RejectedError(8)
        if self.dialect is FLUIDNC and name == "STEPPING/IDLE_MS":
            name = "idle_ms"
        elif name not in self.settings:
            raise RejectedError(3)
        elif self.dialect is FLUIDNC and name != "10":
            raise RejectedError(162)
        elif (name, value, self.settings["22"]) == ("20", "1", "0"):
            raise RejectedError(10)
        decimals = len(self.settings.get(name, "").partition(".")[2])
        self.settings[name] = f"{float(value):.{decimals}f}"

    def parser_state(self) -> str:
        modes, hal = self.modes, self.dialect is GRBLHAL
        return (
            f"[GC:G{modes.motion} G54{' G92' if hal and self.g92 != 0 else ''} G17 G21 "
            f"G{modes.distance} G94{' G40 G49 G98 G50' if hal else ''} M{modes.spindle} M9 T0 "
            f"F{modes.feed:.0f} S{modes.power:.0f}{'.' if hal else ''}]"
        )

    def _answer(self, name: str) -> list[str]:
        dialect = self.dialect
        if name == "I":
            return list(dialect.about)
        if name == "$":
            return [f"${key}={value}" for key, value in self.settings.items() if key.isdigit()]
        if name == "G":
            return [self.parser_state()]
        if name == "#":
            return [f"[G54:{axes(self.g54)}]", f"[G92:{axes(self.g92)}]"]
        if name in self.settings and dialect is not GRBL:
            return [f"${name}={self.settings[name]}"]
        section, _, key = name.lower().lstrip("/").partition("/")
        if dialect is FLUIDNC and section == "pwm" and key in fluidnc.PWM:
            return [f"$/PWM/{key}={self.settings.get(key, fluidnc.PWM[key])}"]
        if dialect is FLUIDNC and name == "SS":
            return fluidnc.start_up_log(self.settings)
        if dialect is FLUIDNC and name == "CD":
            return list(fluidnc.dump(self.settings))
        raise RejectedError(3 if name.isdigit() else dialect.errors["dollar"])

    def forget(self) -> None:
        """What a soft reset does to the interpreter."""
        kept = self.interrupted if self.dialect is FLUIDNC else None
        self.modes = replace(kept, feed=0, power=0) if kept else Modes()
        self.planner.clear()
        self.target = self.planner.position
        self.g92 *= self.dialect is GRBLHAL
        self.coil = self.settling_s = self.sticky_error = 0
        self.jogging = self.dwelling = False
        self.interrupted = None
