"""Tell which of the messages in the owner's thread are new."""

from __future__ import annotations

from collections.abc import Sequence

from rapidfuzz import fuzz

from physiclaw.platforms.messages import Line


def unread(before: Sequence[Line], now: Sequence[Line]) -> list[str]:
    """The lines received since `before`. Where that is in doubt, it errs towards none."""

    def overlap(end: int) -> int:
        """How many lines agree, if `before` ended where `now[:end]` does."""
        pairs = list(zip(reversed(before), reversed(now[:end]), strict=False))
        same = [a.incoming == b.incoming and fuzz.ratio(a.text, b.text) >= 90 for a, b in pairs]
        return sum(same) if same and same[0] and sum(same) > len(same) / 2 else 0

    # A thread too short to fill the screen has no older lines that could have come into view.
    later = 1 if len(before) > 3 else -1
    end = max(range(len(now) + 1), key=lambda end: (overlap(end), later * end))
    if not before:
        end = 0
    elif not overlap(end):  # what was known has scrolled away, so only the unanswered counts
        end = max((n + 1 for n, line in enumerate(now) if not line.incoming), default=0)
    return [line.text for line in now[end:] if line.incoming]
