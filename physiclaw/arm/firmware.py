"""Which firmware the board runs, how it is set up, and where that differs from our files."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from physiclaw.arm.board import Board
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


def numbered(lines: Iterable[str]) -> dict[str, str]:
    """Grbl's settings as {"$30": "1000"}."""
    pairs = (line.partition(";")[0].strip().partition("=") for line in lines)
    return {key: value for key, equals, value in pairs if equals and key.startswith("$")}


def nested(lines: Iterable[str]) -> dict[str, str]:
    """FluidNC's subset of YAML as {"axes/x/steps_per_mm": "80"}. Its keys ignore letter case."""
    values: dict[str, str] = {}
    path: list[str] = []
    for line in lines:
        key, colon, value = line.partition(":")
        if colon and not key.strip().startswith(("#", "[", "<")):
            path[(len(key) - len(key.lstrip())) // 2 :] = [key.strip().lower()]
            values["/".join(path)] = value.strip(" '")
    return values


def same(wanted: str, actual: str | None) -> bool:
    def words(value: str) -> list[str | float]:
        # From 4.0.4, FluidNC prints I2S_STATIC as I2S.
        parts = value.lower().removesuffix("_static").replace("=", " ").replace("%", " ").split()
        return [float(p) if p.replace(".", "", 1).isdecimal() else p for p in parts]

    return actual is not None and words(wanted) == words(actual)


def file_for(firmware: str) -> Path:
    return shipped(f"firmware/{'fluidnc.yaml' if firmware == 'FluidNC' else 'grbl.txt'}")


def differences(board: Board, firmware: str) -> list[Difference]:
    """Where the board departs from the file in firmware/."""
    command, read = ("$CD", nested) if firmware == "FluidNC" else ("$$", numbered)
    wanted = read(file_for(firmware).read_text("utf-8").splitlines())
    actual = read(board.run([command], 3.0))
    return [
        Difference(k, v, actual.get(k)) for k, v in wanted.items() if not same(v, actual.get(k))
    ]
