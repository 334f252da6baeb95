"""How risky a tool is, and what is dangerous about one gesture."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum


class Risk(IntEnum):
    NONE = 0
    LOW = 1
    MEDIUM = 2
    HIGH = 3
    NEVER = 4


@dataclass(frozen=True)
class Danger:
    """The `words` that show it, and the `amounts` on the screen."""

    words: tuple[str, ...]
    amounts: tuple[str, ...] = ()
    only_buys: bool = False
    """It is one purchase, and no transfer, subscription or deletion."""
    why: str = ""
    """For the owner, where the words alone do not show the danger."""

    @classmethod
    def joined(cls, dangers: list[Danger]) -> Danger | None:
        """Of several readings of one screen."""
        words = tuple(sorted({word for each in dangers for word in each.words}))
        amounts = tuple(sorted({amount for each in dangers for amount in each.amounts}))
        why = "; ".join(sorted({each.why for each in dangers if each.why}))
        only_buys = all(each.only_buys for each in dangers)
        return cls(words, amounts, only_buys, why) if dangers else None

    def includes(self, other: Danger) -> bool:
        is_explained = other.why in ("", self.why)
        return is_explained and {*other.words, *other.amounts} <= {*self.words, *self.amounts}
