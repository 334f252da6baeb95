"""Which firmware the board runs, and whether its set-up is safe and matches ours."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from physiclaw.arm.board import Board, BoardFault
from physiclaw.files import shipped

# These depend on the board and on how its motors were plugged in, not on the rig's design.
_OWN_CHOICE = ("board", "name", "_pin", "engine", "idle_ms", "pulse_us", "dir_delay_us", "$1")


@dataclass(frozen=True)
class Difference:
    key: str
    wanted: str
    actual: str | None

    @property
    def matters(self) -> bool:
        return not self.key.endswith(_OWN_CHOICE)


def identify(board: Board) -> str:
    about = " ".join(board.run(["$I"]))
    return next((name for name in ("FluidNC", "grblHAL") if name in about), "Grbl")


def _numbered(lines: Iterable[str]) -> dict[str, str]:
    pairs = (line.partition(";")[0].strip().partition("=") for line in lines)
    return {key: value for key, equals, value in pairs if equals}


def _nested(lines: Iterable[str]) -> dict[str, str]:
    """FluidNC's subset of YAML as {"axes/x/steps_per_mm": "80"}. Its keys ignore letter case."""
    values: dict[str, str] = {}
    path: list[str] = []
    for line in lines:
        key, colon, value = line.partition(":")
        if colon and not key.strip().startswith("#"):
            path[(len(key) - len(key.lstrip())) // 2 :] = [key.strip().lower()]
            values["/".join(path)] = value.strip(" '")
    return values


def _same(wanted: str, actual: str | None) -> bool:
    def words(value: str) -> list[str | float]:
        parts = value.lower().replace("=", " ").replace("%", " ").split()
        return [float(p) if p.replace(".", "", 1).isdecimal() else p for p in parts]

    return actual is not None and words(wanted) == words(actual)


def unsafe(board: Board, firmware: str) -> str | None:
    """Why this board must not drive the coil, if there is a reason."""
    settings = _numbered(board.run(["$$"]))
    for key, wanted, reason in (
        ("$32", "0", "laser mode is on, in which the stylus does not fire at rest"),
        ("$30", "1000", "full power is not S1000, so the lower holding power would be wrong"),
        ("$13", "0", "positions are reported in inches"),
    ):
        if not _same(wanted, settings.get(key)):
            return f"{reason} ({key}={settings.get(key)})"
    if firmware == "grblHAL" and not _same("0", settings.get("$34", "0")):
        return f"M5 would leave the coil on ($34={settings['$34']})"
    if firmware == "grblHAL" and settings.get("$16", "0") in ("4", "5", "6", "7"):
        return "M5 would leave the coil on ($16 inverts the PWM output)"
    if firmware == "FluidNC":
        try:
            configuration = _nested(board.run(["$CD"], 3.0))
            answer = board.run(["$PWM/s0_with_disable"])
        except BoardFault as fault:
            return f"the PWM section of its configuration cannot be read ({fault})"
        if not any(line.endswith("=true") for line in answer):
            return "M5 would leave the coil on (the PWM section needs `s0_with_disable: true`)"
        if ":low" in configuration.get("pwm/output_pin", ""):
            return "M5 would leave the coil on (its `output_pin` is inverted)"
        if not _same("0=0%", configuration.get("pwm/speed_map", "0=0%").partition(" ")[0]):
            return "M5 would leave the coil on (`speed_map` must start with 0=0%)"
    return None


def differences(board: Board, firmware: str) -> list[Difference]:
    """Where the board departs from the file in firmware/."""
    name, command, read = (
        ("fluidnc.yaml", "$CD", _nested) if firmware == "FluidNC" else ("grbl.txt", "$$", _numbered)
    )
    wanted = read(shipped(f"firmware/{name}").read_text("utf-8").splitlines())
    actual = read(board.run([command], 3.0))
    return [
        Difference(k, v, actual.get(k)) for k, v in wanted.items() if not _same(v, actual.get(k))
    ]
