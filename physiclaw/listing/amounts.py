"""Sums of money in a screen's text."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from price_parser import Price

from physiclaw.listing.labels import tidy

_SAME_SIGN = {"USD": "$", "EUR": "€", "GBP": "£", "CNY": "¥", "RMB": "¥", "元": "¥"}
_CODES = "USD|EUR|GBP|CNY|RMB|JPY|HKD|TWD|CAD|AUD|NZD|SGD|CHF|INR|KRW|SAR|AED|BRL|MXN|SEK|NOK|DKK"
_UNIT = rf"(?:(?:\b[A-Z]{{1,2}})?[$€£¥₹₩₽₺฿₱]|(?<![A-Za-z])(?i:{_CODES})(?![A-Za-z]))"
_NUMBER = r"\d(?:[\d,.]*\d)?"
AMOUNT = re.compile(
    rf"{_UNIT} ?{_NUMBER}|{_NUMBER} ?(?:元|{_UNIT}(?! ?\d))"
    r"|(?<![\d.])(?<!\d:)\d[\d,]*\.\d\d(?!\.?\d|%)"
)
"""A number with a currency, or with two decimals."""


class Money(NamedTuple):
    amount: Decimal
    sign: str
    """Empty if none is written."""


def amounts_in(text: str) -> list[str]:
    return [found.replace(" ", "") for found in AMOUNT.findall(tidy(text))]


def money(text: str) -> Money | None:
    """What an amount, or a bare number, is worth. "1.234" and "1,234" are both over a thousand."""
    text = tidy(text)
    if not (AMOUNT.fullmatch(text) or re.fullmatch(_NUMBER, text)):
        return None
    amount, sign = Price.fromstring(text).amount, re.sub(r"[\d,. ]", "", text).upper()
    return None if amount is None else Money(amount, _SAME_SIGN.get(sign, sign))
