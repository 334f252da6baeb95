"""Saved flows, as tools for the brain, which then need not find their steps again."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from physiclaw.brain.knowledge import Ability
from physiclaw.control.protocol import Spec
from physiclaw.control.result import Result
from physiclaw.errors import ArgumentError, PhysiclawError
from physiclaw.flows.reading import load, saved_flows
from physiclaw.flows.results import FlowResult
from physiclaw.flows.steps import Flow

Run = Callable[[Flow, dict[str, str]], FlowResult]


def flow_tools(
    allowed: Collection[str], run: Run, look: Callable[[], Result], warn: Callable[[str], object]
) -> Iterator[Ability]:
    """Those that need only the `allowed` tools. Their calls are the task's, under its contract."""
    names: set[str] = set()
    for path in saved_flows():
        try:
            flow = load(path)
        except PhysiclawError as error:
            warn(f"A saved flow is left out: {error.reason}")
            continue
        if flow.tools <= set(allowed):
            # The providers take only ASCII in a tool's name.
            name = "_".join(["flow", *re.findall("[a-z0-9]+", flow.name.lower())])[:56]
            names.add(name := f"{name}_{len(names)}" if name in names else name)
            yield Ability(_spec(name, flow), partial(_use, flow, run, look))


def _spec(name: str, flow: Flow) -> Spec:
    steps = "; ".join(map(str, flow.steps))[:400]
    about = f"A saved flow, which saves you its steps: {flow.name}. {flow.description or steps}"
    inputs = {
        key: {"type": "string", "description": f"For example: {value}" if value else key}
        for key, value in flow.inputs.items()
    }
    return Spec(name, about, {"type": "object", "properties": inputs, "required": list(inputs)})


def _use(flow: Flow, run: Run, look: Callable[[], Result], inputs: dict[str, Any]) -> Result:
    try:
        values = flow.bound({name: str(value) for name, value in inputs.items()})
    except PhysiclawError as error:
        raise ArgumentError(error.reason, "Give each of its inputs.") from None
    result = run(flow, values)
    if result.error and result.status == "fault":
        raise result.error
    lines = [f"the flow {'stopped part of the way' if result.error else 'passed'}"]
    lines += map(str, result.taken[-30:])
    screen = look()
    return replace(screen, text="\n".join([*lines, screen.text]), changed=None, image=None)
