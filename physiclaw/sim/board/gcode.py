"""Parse one line of the G-code that a rig uses."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from physiclaw.sim.board.dialects import Dialect

_WORD = re.compile(r"([A-Z])([-+]?(?:\d+\.?\d*|\.\d+))?")
RAPID, FEED, DWELL, ABSOLUTE, RELATIVE = 0, 1, 4, 90, 91
SET_G54, SET_G92, CLEAR_G92 = 10, 92, 92.1
_G_CODES = {RAPID, FEED, DWELL, ABSOLUTE, RELATIVE, SET_G54, SET_G92, CLEAR_G92, 17, 21, 54, 94}
COIL_ON, COIL_OFF = 3, 5


class RejectedError(Exception):
    def __init__(self, code: int) -> None:
        self.code = code


@dataclass
class Block:
    g: set[float] = field(default_factory=set)
    m: float | None = None
    values: dict[str, float] = field(default_factory=dict)


def strip(line: str) -> str:
    return re.sub(r"\(.*?\)|;.*|\s", "", line).upper()


def parse(code: str, dialect: Dialect) -> Block:
    block = Block()
    at = 0
    while at < len(code):
        word = _WORD.match(code, at)
        if not word or word[2] is None:
            raise RejectedError(2 if word else 1)
        letter, value, at = word[1], float(word[2]), word.end()
        if letter == "G":
            if value not in _G_CODES:
                raise RejectedError(20)
            if value in (RAPID, FEED) and block.g & {RAPID, FEED}:
                raise RejectedError(dialect.errors["two_motions"])
            block.g.add(value)
        elif letter == "M":
            if value not in (COIL_ON, COIL_OFF):
                raise RejectedError(dialect.errors["m"])
            block.m = value
        elif letter not in "XYFSPL":
            raise RejectedError(dialect.errors["e"])
        elif letter in block.values:
            raise RejectedError(25)
        elif value < 0 and letter in "FSP":
            raise RejectedError(4)
        else:
            block.values[letter] = value
    if DWELL in block.g and "P" not in block.values:
        raise RejectedError(28)
    return block
