"""Run a flow outside any task, under a lease of its own."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from physiclaw.control.contract import FLOW_GOAL, Contract
from physiclaw.control.protocol import Tools
from physiclaw.control.result import Result
from physiclaw.errors import ApprovalError, ApprovalPendingError, FlowError, PhysiclawError
from physiclaw.flows.reading import slug
from physiclaw.flows.results import FlowResult, StepResult
from physiclaw.flows.runner import FlowRunner, GetAnswer, Mend
from physiclaw.flows.steps import Flow
from physiclaw.policy.approvals import with_approval

RUN_PREFIX = "flow-"


def terms_of(flow: Flow) -> Contract:
    goal = f"{FLOW_GOAL}{flow.name}"[:4000]
    return Contract(goal=goal, secrets=flow.secrets, max_steps=10_000, max_seconds=86_400)


def run_flow(
    flow: Flow,
    tools: Tools,
    inputs: Mapping[str, str],
    approved: Collection[str] = (),
    *,
    ask: Callable[[str], bool | None] = lambda _: None,
    pictures: bool = False,
    tell: Callable[[StepResult], object] = lambda _: None,
    mend: Mend | None = None,
) -> FlowResult:
    """`ask` puts an approval to the owner, and returns None if nobody is there."""

    def ask_owner(pending: ApprovalPendingError, advice: str) -> None:
        if (yes := ask(f"{pending.reason}\n{advice}")) is None:
            raise ApprovalError(pending.reason, advice)
        tools.answer(pending.approval, yes)

    def call(tool: str, arguments: dict[str, Any], get_answer: GetAnswer) -> Result:
        return with_approval(partial(tools.call, tool, arguments, lease=lease), get_answer)

    try:
        values = flow.bound(inputs)
        if lacking := sorted(flow.tools - {spec.name for spec in tools.offered()}):
            reason = f"{flow.path} uses {', '.join(lacking)}, which this device does not offer"
            raise FlowError(reason, "Run it on the kind of device that it is for.")
        name = f"{RUN_PREFIX}{datetime.now(UTC):%Y%m%d-%H%M%S%f}-{slug(flow.name)}"
        lease = tools.take_lease(terms_of(flow), name[:64])
    except PhysiclawError as error:
        return FlowResult(flow.name, error=error)
    ending = "stopped", ""
    try:
        runner = FlowRunner(tools, call, ask_owner, approved, tell, pictures=pictures, mend=mend)
        result = runner.run(flow, values)
        ending = result.status, result.headline
        return result
    finally:
        with suppress(PhysiclawError):  # a server that has gone holds no lease
            tools.end_lease(lease, *ending)


def with_retries(run: Callable[[], FlowResult], retries: int) -> FlowResult:
    """A flow that fails is run again, unless it has made a risky press."""
    result = run()
    for _ in range(retries):
        if result.status == "failed" and not result.risky:
            earlier, result = result, run()
            result.earlier = earlier
    return result
