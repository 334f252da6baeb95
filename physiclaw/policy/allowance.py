"""Money that the owner lets a task spend without being asked."""

from __future__ import annotations

import re

from physiclaw.listing.amounts import is_well_formed, money
from physiclaw.policy.danger import Danger


class Allowance:
    def __init__(self, text: str) -> None:
        if not (allowed := money(text.strip())) or re.search(r"[.,]\d{3}", text):
            raise ValueError("give an amount with no thousands separator, such as 20 or 12.50 USD")
        self.left, self._sign = allowed

    def spend(self, danger: Danger) -> bool:
        """Whether it covers that. The largest amount on the screen is then taken off it.

        One that names no currency takes that of the first purchase.
        """
        prices = list(filter(None, map(money, filter(is_well_formed, danger.amounts))))
        if not (danger.only_buys and prices and len(prices) == len(danger.amounts)):
            return False
        signs = {sign for _, sign in prices if sign}
        if len(signs) > 1 or (self._sign and signs != {self._sign}):
            return False
        if (price := max(prices).amount) > self.left:
            return False
        self.left, self._sign = self.left - price, "".join(signs)
        return True
