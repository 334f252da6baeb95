"""Approvals in advance. Each is for one step of one flow, its values, and a greatest amount."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from physiclaw.errors import ApprovalPendingError
from physiclaw.flows.steps import Flow, Step
from physiclaw.listing import quote
from physiclaw.listing.amounts import money

Limits = dict[str, Decimal]
"""The greatest amount in each currency. An amount with no currency is under ""."""

_NO_AMOUNT = "no amount"
_LIMIT = re.compile(r"([^\d\s]*) ?(\d+(?:\.\d+)?) ?(\D*)")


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
    by_size = sorted((abs(amount), sign.upper()) for amount, sign in filter(None, prices))
    return {sign: amount for amount, sign in by_size}


def _is_within(needed: Limits, limits: Limits) -> bool:
    if not needed:  # where there used to be an amount, it may have gone unread
        return not limits
    # A bare number is in the screen's currency, if the screen shows just one.
    if len(signs := [sign for sign in needed if sign]) == 1 and signs[0] in limits:
        limits = {"": limits[signs[0]]} | limits
    return all(sign in limits and amount <= limits[sign] for sign, amount in needed.items())


def outdated(flow: Flow, entries: Collection[str]) -> list[str]:
    """A warning for each entry that has only a hash and the name of one of the flow's steps."""
    names = {_plain(step.options.name) for step in flow.walk()}
    return [
        f"{quote(entry)} in `flows.approved` is no longer honoured, as it covers neither the "
        "inputs nor an amount. Run the flow, and put the entry that it prints in its place."
        for entry in entries
        if _plain(entry).partition(":")[2] in names - {""}
    ]


@dataclass
class AdvanceApprovals:
    """`entries` are as `flows.approved`, and `inputs` what the flow was started with."""

    flow: Flow
    entries: Collection[str]
    inputs: Mapping[str, str]
    acted_on: set[tuple[str, str]] = field(default_factory=set)
    """Each variable that was read from the screen and has gone into a step, with its value."""

    def _subject(self, step: Step) -> str:
        """What an entry has between the flow's hash and the limit."""
        values = json.dumps([sorted(self.inputs.items()), sorted(self.acted_on)]).encode()
        return f":{hashlib.sha256(values).hexdigest()[:32]}:{step.options.name}:"

    def entry(self, step: Step, limit: str = "") -> str:
        """For `flows.approved`, up to a `limit` such as "20 $"."""
        return self.flow.hash + self._subject(step) + (f"up to {limit}" if limit else _NO_AMOUNT)

    def _limits(self, step: Step) -> list[Limits | None]:
        heading = _plain(self.flow.hash + self._subject(step))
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
        elif stale := [e for e in self.entries if _plain(self._subject(step)) in _plain(e)]:
            warnings.append(
                f"{quote(stale[0])} in `flows.approved` is no longer honoured if it was for this "
                "flow, whose hash has changed."
            )
        limit = " and ".join(f"{amount:f} {sign}".strip() for sign, amount in needed.items())
        entry = quote(self.entry(step, limit))
        return " ".join([*warnings, f"To let it run unattended, add {entry} to `flows.approved`."])
