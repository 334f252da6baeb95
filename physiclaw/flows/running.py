"""Run a flow on a rig of one's own, under a lease and with the owner's approvals."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from physiclaw.control.contract import Contract
from physiclaw.control.protocol import Tools
from physiclaw.control.result import Result
from physiclaw.errors import ApprovalError, ApprovalPendingError, FlowError, PhysiclawError
from physiclaw.flows.advance import AdvanceApprovals
from physiclaw.flows.advance import pin as pin
from physiclaw.flows.outcome import Outcome, Taken
from physiclaw.flows.player import Player
from physiclaw.flows.single_step import CallTool
from physiclaw.flows.steps import Flow, Step
from physiclaw.policy.approvals import with_approval


def slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))[:40] or "flow"


def terms_of(flow: Flow) -> Contract:
    goal = f"Flow: {flow.name}"[:4000]
    return Contract(goal=goal, secrets=flow.secrets, max_steps=10_000, max_seconds=86_400)


def run_flow(
    flow: Flow,
    tools: Tools,
    inputs: Mapping[str, str],
    approved: Collection[str] = (),
    *,
    ask: Callable[[str], bool | None] = lambda _: None,
    pictures: bool = False,
    tell: Callable[[Taken], object] = lambda _: None,
    mend: Callable[[CallTool, Step, Mapping[str, str]], Step | None] | None = None,
) -> Outcome:
    """`ask` puts an approval to the owner, and returns None if nobody is there."""

    approved_steps: list[Step] = []

    def get_answer(step: Step, pending: ApprovalPendingError) -> None:
        advance = AdvanceApprovals(flow, approved, values, player.acted_on)
        advice = advance.advice(step, pending)
        if (yes := advance.cover(step, pending) or ask(f"{pending.reason}\n{advice}")) is None:
            raise ApprovalError(pending.reason, advice)
        tools.answer(pending.approval, yes)
        approved_steps.extend([step] if yes else [])

    def call(step: Step, tool: str, arguments: dict[str, Any]) -> Result:
        once = partial(tools.call, tool, arguments, lease=lease)
        return with_approval(once, partial(get_answer, step))

    try:
        values = flow.bound(inputs)
        if lacking := sorted(flow.tools - {spec.name for spec in tools.offered()}):
            reason = f"{flow.path} uses {', '.join(lacking)}, which this device does not offer"
            raise FlowError(reason, "Run it on the kind of device that it is for.")
        terms = terms_of(flow)
        lease = tools.take_lease(
            terms, f"flow-{datetime.now(UTC):%Y%m%d-%H%M%S%f}-{slug(flow.name)}"[:64]
        )
    except PhysiclawError as error:
        return Outcome(flow.name, error=error)
    ending = "stopped", ""
    try:
        mender = partial(mend, call) if mend else None
        player = Player(call, tools.clock, pictures=pictures, tell=tell, mend=mender)
        outcome = player.play(flow, values)
        outcome.risky |= bool(approved_steps)  # a rig that died cannot say whether it pressed
        ending = outcome.status, outcome.headline
        return outcome
    finally:
        with suppress(PhysiclawError):  # a server that has gone holds no lease
            tools.end_lease(lease, *ending)


def with_retries(run: Callable[[], Outcome], retries: int) -> Outcome:
    """A flow that fails is run again, unless it has made a risky press."""
    outcome = run()
    for _ in range(retries):
        if outcome.status == "failed" and not outcome.risky:
            earlier, outcome = outcome, run()
            outcome.earlier = earlier
    return outcome
