"""Tell which messages of the owner's thread are new, and what a short one means."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from rapidfuzz import fuzz

from physiclaw.listing.labels import tidy
from physiclaw.platforms.chats.bubbles import Message
from physiclaw.policy.redactor import HIDDEN

_YES = r"y|yes|yeah|yep|ok|okay|sure|allow|approved?|confirm(?:ed)?|goahead"
_YES += "|是的?|好的?|可以|行|同意|确认"
_NO = r"n|no|nope|deny|refuse|don'?t|donot|不|不要|不用|不行|不可以|不同意|否|拒绝"
_STOP = r"stop(?:it|that|now)?|cancel(?:it|that)?|abort|停|停止|停下|取消|算了"
_POLITE = r"(?:please|thanks|thankyou|请|谢谢)?"
# Fewer agreeing messages than this could be chance, unless one of them has our number.
_SURE = 3
# Two readings of one message may differ by a letter in ten.
_ALIKE_PERCENT = 90


def number_of(message: Message) -> int | None:
    """Each of our messages begins with a number of its own, so that no two are alike."""
    found = not message.incoming and re.match(r"\W{0,2}(\d+)\b", message.text)
    return int(found[1]) if found else None


def _same(a: Message, b: Message) -> bool:
    if (a.incoming, a.kind) != (b.incoming, b.kind):
        return False
    if HIDDEN in a.text or HIDDEN in b.text:
        return True
    if not a.incoming and (number_of(a) or number_of(b)):
        return number_of(a) == number_of(b)
    if a.text.startswith("…"):  # only its last line was kept
        return fuzz.ratio(a.text[1:], b.text[1 - len(a.text) :]) >= _ALIKE_PERCENT
    same_digits = re.sub(r"\D", "", a.text) == re.sub(r"\D", "", b.text)
    return same_digits and fuzz.ratio(a.text, b.text) >= _ALIKE_PERCENT


def continuation(known: Sequence[Message], now: Sequence[Message]) -> tuple[int, bool] | None:
    """Where `known` ends in `now`, and whether that is sure. In doubt it errs towards the end."""

    def agreeing(end: int) -> list[Message]:
        pairs = list(zip(reversed(known), reversed(now[:end]), strict=False))
        same = [a for a, b in pairs if _same(a, b)]
        is_misread = len(pairs) > _SURE and len(same) == len(pairs) - 1
        ends_alike = pairs and _same(*pairs[0])
        return same if ends_alike and (len(same) == len(pairs) or is_misread) else []

    # A thread too short to fill the screen has no older messages that could have come into view.
    later = 1 if len(known) > _SURE else -1
    end = max(range(len(now) + 1), key=lambda end: (len(agreeing(end)), later * end))
    if not (same := agreeing(end)):
        return None
    return end, len(same) >= min(_SURE, len(known)) or any(map(number_of, same))


def meaning(text: str, code: str = "") -> Literal["yes", "code", "no", "stop"] | None:
    """Of a message that says nothing else. A question mark or quotes make it something else."""
    words = re.sub(r"[\s,.!]", "", tidy(text).casefold())
    has_code = bool(code) and code in words
    words = words.replace(code, "", 1) if has_code else words

    def is_only(pattern: str) -> bool:
        return bool(re.fullmatch(f"{_POLITE}(?:{pattern}){_POLITE}", words))

    if is_only(f"(?:no)?(?:{_STOP})+"):
        return "stop"
    if is_only(f"(?:{_NO})+"):
        return "no"
    if has_code and is_only(f"{_YES}|"):
        return "code"
    return "yes" if is_only(_YES) else None
