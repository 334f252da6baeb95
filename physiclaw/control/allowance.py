"""Money that the owner lets a task spend without being asked."""

from __future__ import annotations

import re

from physiclaw.control.risk import Danger
from physiclaw.listing.amounts import money


class Allowance:
    def __init__(self, text: str) -> None:
        if not (allowed := money(text.strip())) or re.search(r"[.,]\d{3}", text):
            raise ValueError("give an amount with no thousands separator, such as 20 or 12.50 USD")
        self.left, self._sign = allowed

    def spend(self, danger: Danger) -> bool:
        """Whether it covers that. The largest amount on the screen is then taken off it."""
        prices = list(filter(None, map(money, danger.amounts)))
        if not (danger.only_buys and prices and len(prices) == len(danger.amounts)):
            return False
        if self._sign and any(sign not in ("", self._sign) for _, sign in prices):
            return False
        if (price := max(prices).amount) > self.left:
            return False
        self.left -= price
        return True
