"""Approvals in advance. Each is for one step of one flow, its values, and a greatest amount."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from physiclaw.errors import ApprovalPendingError
from physiclaw.flows.steps import Flow, Step
from physiclaw.listing import quote
from physiclaw.listing.amounts import money

Limits = dict[str, Decimal]
"""The greatest amount in each currency. An amount with no currency is under ""."""

_NO_AMOUNT = "no amount"
_LIMIT = re.compile(r"([^\d\s]*) ?(\d+(?:\.\d+)?) ?(\D*)")


def _heading(
    flow: Flow, step: Step, values: Mapping[str, str], read: Iterable[tuple[str, str]]
) -> str:
    given = json.dumps([sorted(values.items()), sorted(read)]).encode()
    return f"{flow.hash}:{hashlib.sha256(given).hexdigest()[:32]}:{step.options.name}:"


def pin(flow: Flow, step: Step, limit: str = "", inputs: Mapping[str, str] | None = None) -> str:
    """The entry for `flows.approved`, up to a `limit` such as "20 $", if nothing is `read`."""
    heading = _heading(flow, step, flow.inputs | dict(inputs or {}), ())
    return heading + (f"up to {limit}" if limit else _NO_AMOUNT)


def _plain(entry: str) -> str:
    return re.sub(r" ?: ?", ":", " ".join(entry.casefold().split()))


def _limits_in(text: str) -> Limits | None:
    """Of an entry's end. None if it cannot be read."""
    if text == _NO_AMOUNT:
        return {}
    limits = {}
    for part in text.removeprefix("up to ").split(" and "):
        if not (found := _LIMIT.fullmatch(part)):
            return None
        sign = (found[1] + found[3]).upper()
        limits[sign] = Decimal(found[2])
        if spelt_out := money(f"1 {sign}"):  # USD is $
            limits[spelt_out.sign.upper()] = limits[sign]
    return limits


def _needed(pending: ApprovalPendingError) -> Limits | None:
    """None if an amount cannot be read, as when a payment shows none."""
    prices = [money(each) for each in pending.amounts]
    if not all(prices) or (pending.spends and not prices):
        return None
    return {sign.upper(): abs(amount) for amount, sign in sorted(filter(None, prices), key=_size)}


def _size(price: tuple[Decimal, str]) -> Decimal:
    return abs(price[0])


def _is_within(needed: Limits, limits: Limits) -> bool:
    if not needed:  # where there used to be an amount, it may have gone unread
        return not limits
    # A bare number is in the screen's currency, if the screen shows just one.
    if len(signs := [sign for sign in needed if sign]) == 1 and signs[0] in limits:
        limits = {"": limits[signs[0]]} | limits
    return all(sign in limits and amount <= limits[sign] for sign, amount in needed.items())


def outdated(flow: Flow, entries: Collection[str]) -> list[str]:
    """A warning for each entry that names only the flow and a step."""
    old = {_plain(f"{flow.hash}:{step.options.name}") for step in flow.walk()}
    return [
        f"{quote(entry)} in `flows.approved` is no longer honoured, as it covers neither the "
        "inputs nor an amount. Run the flow, and put the entry that it prints in its place."
        for entry in entries
        if _plain(entry) in old
    ]


@dataclass(frozen=True)
class AdvanceApprovals:
    """`entries` are as `flows.approved`, `values` the inputs, and `read` as `Player.acted_on`."""

    flow: Flow
    entries: Collection[str]
    values: Mapping[str, str]
    read: Collection[tuple[str, str]]

    def _limits(self, step: Step) -> list[Limits | None]:
        heading = _plain(_heading(self.flow, step, self.values, self.read))
        ours = [each for each in map(_plain, self.entries) if each.startswith(heading)]
        return [_limits_in(each.removeprefix(heading)) for each in ours if step.options.name]

    def cover(self, step: Step, pending: ApprovalPendingError) -> bool:
        needed = _needed(pending)
        return needed is not None and any(
            limits is not None and _is_within(needed, limits) for limits in self._limits(step)
        )

    def advice(self, step: Step, pending: ApprovalPendingError) -> str:
        """Why no entry covers it, and which one would."""
        warnings = outdated(self.flow, self.entries)
        if (needed := _needed(pending)) is None:
            return " ".join([*warnings, "Its amount cannot be read, so it cannot run unattended."])
        if not step.options.name:
            return "To let it run unattended, give the step a `name` and run it again."
        if self._limits(step):
            warnings.append("Its approval in advance does not cover the amounts on the screen.")
        elif not warnings and any(_plain(e).startswith(self.flow.hash) for e in self.entries):
            warnings.append("This flow's approval in advance is for other values or another step.")
        limit = " and ".join(f"{amount:f} {sign}".strip() for sign, amount in needed.items())
        heading = _heading(self.flow, step, self.values, self.read)
        entry = quote(heading + (f"up to {limit}" if limit else _NO_AMOUNT))
        return " ".join([*warnings, f"To let it run unattended, add {entry} to `flows.approved`."])
