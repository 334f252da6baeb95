"""Money that the owner lets a task spend without being asked."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

from physiclaw.control.policy import Action, only_pays

_SIGNS = {"usd": "$", "eur": "€", "gbp": "£", "cny": "¥", "rmb": "¥", "元": "¥"}
_UNIT = "[$€£¥元]|usd|eur|gbp|cny|rmb"
# "1.234" and "1,234" are a thousand in one country and one in another, so the larger is taken.
_MONEY = re.compile(
    rf"(?P<before>{_UNIT})?(?P<whole>\d{{1,3}}(?:[.,]\d{{3}})+|\d+)"
    rf"(?:[.,](?P<cents>\d\d?))?[.,]?(?P<after>{_UNIT})?"
)


def _money(text: str) -> tuple[Decimal, str] | None:
    """The amount and its sign, which is empty if none is written."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace(" ", "")
    if not (found := _MONEY.fullmatch(plain)):
        return None
    unit = found["before"] or found["after"] or ""
    whole = re.sub("[.,]", "", found["whole"])
    return Decimal(f"{whole}.{found['cents'] or 0}"), _SIGNS.get(unit, unit)


class Allowance:
    def __init__(self, text: str) -> None:
        if not (money := _money(text)) or re.search(r"[.,]\d{3}", text):
            raise ValueError("give an amount with no thousands separator, such as 20 or 12.50 USD")
        self.left, self._sign = money

    def spend(self, action: Action) -> bool:
        """Whether it covers `action`. The largest amount on the screen is then taken off it."""
        prices = [money for text in action.amounts if (money := _money(text))]
        if not (prices and len(prices) == len(action.amounts) and only_pays(action)):
            return False
        if self._sign and any(sign not in ("", self._sign) for _, sign in prices):
            return False
        if (price := max(amount for amount, _ in prices)) > self.left:
            return False
        self.left -= price
        return True
