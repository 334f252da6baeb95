"""Prove a board safe: each of its settings is one that cannot matter, or has a safe value.

The meanings come from grblHAL's settings.h and FluidNC's MachineConfig.cpp. Grbl's settings are
among grblHAL's.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator

from physiclaw.arm.board import Board, RejectedError
from physiclaw.arm.firmware import nested, numbered, same

_STAYS_ON = "M5 would leave the coil on"
_TOO_LONG = "a press would last longer than it is told to"
_WRONG_POWER = "the holding power would be wrong"
_BY_ITSELF = "the board would move or fire by itself"
_UNASKED = "the board would talk unasked"

Rule = tuple[Callable[[str], object], str, str]
"""A test of a value, a value that passes it, and what goes wrong otherwise."""


def _only(wanted: str, otherwise: str) -> Rule:
    return lambda value: same(wanted, value), wanted, otherwise


def _without(bits: int, wanted: str, otherwise: str) -> Rule:
    return lambda value: value.isdecimal() and not int(value) & bits, wanted, otherwise


def _is_off(value: str) -> bool:
    return any(same(off, value) for off in ("", "0", "false", "NO_PIN"))


_EVERY_BOARD = {
    "$13": _only("0", "positions are reported in inches"),
    "$30": _only("1000", f"full power is not S1000, so {_WRONG_POWER}"),
    "$32": _only("0", "laser mode is on, in which the stylus does not fire at rest"),
}
_NUMBERED: dict[str, Rule] = {
    "$9": (lambda value: value in ("1", "3", "5", "7"), "1", "the PWM output is off, or ramps"),
    "$10": _without(512, "511", _UNASKED),
    "$16": _without(5, "0", f"{_STAYS_ON}, as the output is inverted"),
    "$22": _without(4, "0", "the board stays locked until it is homed, which a rig cannot be"),
    "$31": _only("0", _WRONG_POWER),
    "$34": _only("0", _STAYS_ON),
    "$35": _only("0", _WRONG_POWER),
    "$41": _without(1, "0", f"{_BY_ITSELF}, to park at a stop"),
    "$61": _without(1, "0", "the board would ignore a stop"),
    "$340": _only("0", _TOO_LONG),
    "$394": _only("0", _TOO_LONG),
    "$481": _only("0", _UNASKED),
    "$539": _only("0", _TOO_LONG),
}
# Motors, switches, homing, probing, networks, tool changes, coolant, and spindle encoders.
_HARMLESS_NUMBERS = (
    *(range(9), range(11, 30), (33,), range(36, 66), range(70, 340), range(341, 350)),
    *(range(370, 394), range(396, 450), (480, 482, 484, 485, 486), range(530, 539)),
    *(range(650, 677), (678, 679, 680, 700, 701, 702), range(742, 746)),
)
_NESTED: dict[str, Rule] = {
    "pwm/s0_with_disable": _only("true", _STAYS_ON),
    "pwm/output_pin": (re.compile(r"gpio\.\d+(?!.*:low)").match, "gpio.32", _STAYS_ON),
    "pwm/speed_map": (
        re.compile(r"0=0(\.0*)?% 1000=[\d.]+%").fullmatch,
        "0=0% 1000=100%",
        f"{_STAYS_ON}, or {_WRONG_POWER}",
    ),
    "pwm/spinup_ms": _only("0", _TOO_LONG),
    "pwm/spindown_ms": _only("0", _TOO_LONG),
    "parking/enable": _only("false", f"{_BY_ITSELF}, to park at a stop"),
    **{
        f"macros/{when}": _only("", _BY_ITSELF)
        for when in ("startup_line0", "startup_line1", "after_reset", "after_unlock")
    },
}
_HARMLESS_KEYS = re.compile(
    r"(board|name|meta|stepping|uart(_channel)?\d|i2so|i2c\d|spi|sdcard|ethernet|kinematics|axes"
    r"|control|coolant|probe|macros|extenders|start|parking|user_(in|out)puts|oled|rgbled"
    r"|status_outputs|arc_tolerance_mm|junction_deviation_mm|verbose_errors|use_line_numbers"
    r"|planner_blocks|pwm/(pwm_hz|direction_pin|enable_pin|off_on_alarm|disable_with_s0))(/.*)?"
)


def _is_harmless(key: str) -> bool:
    if key[1:].isdecimal():
        return any(int(key[1:]) in numbers for numbers in _HARMLESS_NUMBERS)
    return bool(_HARMLESS_KEYS.fullmatch(key))


def _judge(
    values: dict[str, str], rules: dict[str, Rule], vouched: Collection[str]
) -> Iterator[str]:
    unknown = []
    for key, value in values.items():
        if key in rules:
            passes, wanted, otherwise = rules[key]
            if not passes(value):
                yield f"{otherwise} ({key}={value}, which should be {wanted or 'empty'})"
        elif not (_is_harmless(key) or _is_off(value) or key in vouched):
            unknown.append(f"{key}={value}")
    if unknown:
        yield (
            f"a setting is not known to be safe ({', '.join(unknown[:5])}); if it has nothing to "
            "do with the spindle, name it in `arm.harmless_settings`"
        )


def _fluidnc_faults(board: Board, vouched: Collection[str]) -> Iterator[str]:
    # A reset clears the alarm of a bad configuration, but not the start-up log.
    if errors := re.findall(r"\[MSG:ERR: (.*)]", "\n".join(board.run(["$SS"], 3.0))):
        yield f"its configuration is missing or invalid ({errors[0]})"
    configuration = nested(board.run(["$CD"], 3.0))
    if "pwm/s0_with_disable" not in configuration:
        yield "its configuration has no PWM section"
    yield from _judge(configuration, _NESTED, vouched)


def _faults(board: Board, firmware: str, vouched: Collection[str]) -> Iterator[str]:
    if firmware == "FluidNC":
        yield from _fluidnc_faults(board, vouched)
    settings = numbered(board.run(["$$"]))
    if missing := [key for key in _EVERY_BOARD if key not in settings]:
        yield f"it does not say how {missing[0]} is set"
    yield from _judge(settings, _EVERY_BOARD | _NUMBERED, vouched)
    if not board.announced:
        setting = " ($Start/Message should start with `Grbl \\V`)" if firmware == "FluidNC" else ""
        yield f"it does not start with Grbl's banner, so a restart would go unnoticed{setting}"
    if board.start_up_lines:
        yield f"{_BY_ITSELF} ($N0 or $N1 is {board.start_up_lines[0]}, and should be empty)"
    if not (report := board.any_report()) or report.power is None:
        mask = f"$10={settings.get('$10')}, which on grblHAL should be 511"
        yield f"its reports do not say whether the coil is on ({mask})"


def why_unsafe(board: Board, firmware: str, vouched: Collection[str] = ()) -> str | None:
    """`vouched` has the settings unknown to us that the owner knows to be harmless."""
    try:
        return "; ".join(_faults(board, firmware, [key.lower() for key in vouched])) or None
    except RejectedError as error:
        return f"it would not show how it is set up ({error})"
