"""Sums of money in a screen's text. The currencies and their signs are price-parser's."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from price_parser import Price
from price_parser._currencies import CURRENCIES
from price_parser.parser import OTHER_CURRENCY_SYMBOLS, SAFE_CURRENCY_SYMBOLS

from physiclaw.listing.element import Element
from physiclaw.listing.labels import tidy

# Signs that several currencies share, or that the library gives to none. Where it is shared, a sign
# stands for the dearest, so that an allowance in a cheaper one does not cover it.
_CODE_OF = {
    "$": "USD",
    "£": "GBP",
    "¥": "CNY",
    "元": "CNY",
    "RMB": "CNY",
    "€": "EUR",
    "EURO": "EUR",
}
_CODE_OF |= {"₺": "TRY", "₽": "RUB", "₹": "INR", "원": "KRW", "US$": "USD"}
# OCR reads ł as t and ₫ as d, and nothing else is written so.
_CODE_OF |= {"ZT": "PLN", "D": "VND"}
_SIGN_OF = {"USD": "$", "EUR": "€", "GBP": "£", "CNY": "¥"}
# The library's other lettered signs, such as Pts and KM, and these codes, are words too. They count
# only beside a number that is written as money is.
_CODES_THAT_ARE_WORDS = "ALL AMD BAM BOB COP CUP GEL IMP MAD MOP PEN PHP RON SIT SOS TOP TRY VAL"
_PLAIN_SIGNS = "TL kr kr. Rs Rs. RM RMB Euro euros usd gbp cny rmb zt 円 원 đ 元"
_MOST_DECIMALS = 2


def _any_of(signs: Iterable[str]) -> str:
    """A sign in letters counts only as a whole word."""
    spelt = sorted({tidy(sign).strip("\u200f") for sign in signs}, key=lambda s: (-len(s), s))
    words = "|".join(re.escape(sign) for sign in spelt if sign[0].isalpha() and sign < "\u2e80")
    symbols = "|".join(re.escape(s) for s in spelt if not s[0].isalpha() or s >= "\u2e80")
    return f"(?:(?<![A-Za-z])(?:{words})(?![A-Za-zÀ-ž])|{symbols})"


_CODES = set(CURRENCIES) - set(_CODES_THAT_ARE_WORDS.split())
_SURE = _any_of((*SAFE_CURRENCY_SYMBOLS, *_CODES, *_PLAIN_SIGNS.split()))
_UNIT = rf"(?:(?:\b[A-Z]{{1,2}})?[$£¥]|{_SURE})"
_LETTERED = _any_of((*OTHER_CURRENCY_SYMBOLS, *CURRENCIES))
# Thousands are parted by a stop, a comma, an apostrophe or a space. OCR may add a space of its own,
# or read a digit as a letter.
_GROUP = r"(?:[,.'] ?| [,.]?)\d{3}(?!\d)"
_NUMBER = rf"\d+(?:{_GROUP}|[,.]\d+|[,.]?[OoIl]+\d+|[,.]?[Oo]+\b)*"
_AS_MONEY = rf"\d{{1,3}}(?:(?:{_GROUP})+(?:[,.]\d\d)?|\d*[,.]\d\d)(?![,.]?\d)"
# Thousands and millions in short, as in $1.2k, Rp150rb and 1万2000円.
_SCALE = (
    r"(?: ?(?:[万萬千百億亿만천][\d,]*)+|[kKMB]\b"
    r"| ?(?i:k|rb|ribu|jt|juta|tr|tri[eệ]?u|bin|tys|mln|mio|mil|million|billion|lakh|cr)\b\.?)?"
)
_START = r"(?<![\d.])(?<!\d[:,])"
AMOUNT = re.compile(
    # Most labels have no digit, and are spared the search for a sign.
    r"(?=.{0,7}\d)(?:"
    rf"{_UNIT} ?{_NUMBER}{_SCALE}(?:[円元](?!\d))?|{_NUMBER}{_SCALE} ?(?:[円元원]|{_UNIT}(?! ?\d))"
    rf"|{_LETTERED} ?{_AS_MONEY}|{_START}{_AS_MONEY} ?(?:{_LETTERED}|[dP]\b)"
    rf"|{_START}(?:\d+(?:{_GROUP})*[.,]|\d[\d,]*\.)\d\d(?![.,]?\d|%| %)"
    # What OCR makes of ₺, ₹ and ฿.
    rf"|(?:(?<!\S)[もきそ]|^B(?=\d[\d,]+$)){_NUMBER}(?![^\s/]))"
)
"""A number with a currency, or with two decimals."""
_ANY_SIGN = {sign.upper() for sign in (*OTHER_CURRENCY_SYMBOLS, *CURRENCIES) if len(sign) > 1}
_BARE = re.compile(_NUMBER)
# Of the screen's width: how nearly the edges of a column agree, and the gap in a number that split.
_IN_COLUMN, _SPLIT = 0.02, 0.06


class Money(NamedTuple):
    amount: Decimal
    sign: str
    """One for each currency, however it was written. Empty if none is written."""


def amounts_in(text: str) -> list[str]:
    return [found.replace(" ", "") for found in AMOUNT.findall(tidy(text))]


def amounts_on(texts: Sequence[Element]) -> list[str]:
    """Those of a screen, with any that OCR cut in two, or that lost its sign among other prices."""
    priced = [e for e in texts if amounts_in(e.label)]
    found = {each for e in priced for each in amounts_in(e.label)}
    for other in (e for e in texts if e not in priced and _BARE.search(e.label)):
        is_bare = len(_BARE.sub("", tidy(other.label), count=1).strip()) <= 1
        for price in priced:
            left, right = sorted((price, other), key=lambda e: e.bbox.left)
            if not left.bbox.shares_line_with(right.bbox):
                if is_bare and abs(price.bbox.right - other.bbox.right) < _IN_COLUMN:
                    found.add(_BARE.findall(tidy(other.label))[0].replace(" ", ""))
            elif right.bbox.left - left.bbox.right < _SPLIT:
                found.update(amounts_in(f"{left.label} {right.label}"))
    return sorted(found)


def _currency(sign: str) -> str:
    code = sign if sign in CURRENCIES else _CODE_OF.get(sign)
    if not code:
        owners = [
            code
            for code, known in CURRENCIES.items()
            if sign in (tidy(s).upper() for s in (known["s"], known["sn"], *known.get("sn2", ())))
        ]
        code = owners[0] if len(owners) == 1 else sign
    return _SIGN_OF.get(code, code)


def money(text: str) -> Money | None:
    """What an amount, or a bare number, is worth. "1.234" and "1,234" are both over a thousand."""
    text = tidy(text)
    if not (number := _BARE.search(text)):
        return None
    before, after = text[: number.start()], text[number.end() :]
    rest = (before + after).strip()
    if rest and not (AMOUNT.fullmatch(text) or rest.upper() in _ANY_SIGN):
        return None
    is_scaled = (scale := re.match(_SCALE, after)) and scale[0]
    if is_scaled or re.search("[OoIl]", number[0]):
        return None
    amount = Price.fromstring(re.sub("[ ']", "", number[0])).amount
    sign = (after if after.strip() in ("円", "元") else before or after).strip().upper()
    return None if amount is None else Money(amount, _currency(sign) if sign else "")


def is_well_formed(amount: str) -> bool:
    """Whether a price could be written so. "18,0000" and "Rp600.00" are larger sums, misread."""
    worth, decimals = money(amount), re.search(r"[.,](\d\d?|\d{4,})\D*$", amount)
    if not (worth and decimals):
        return bool(worth)
    is_whole = worth.sign in CURRENCIES and CURRENCIES[worth.sign]["d"] == 0
    return len(decimals[1]) <= _MOST_DECIMALS and not is_whole
