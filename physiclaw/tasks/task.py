"""One task, which can be followed, answered and cancelled."""

from __future__ import annotations

import re
import secrets
import threading
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, Protocol

from physiclaw.brain import prompt
from physiclaw.brain.app_notes import AppNotes
from physiclaw.brain.daily_log import DailyLog
from physiclaw.brain.knowledge import Ability, Knowledge
from physiclaw.brain.loop import Brain, TaskResult
from physiclaw.brain.meter import Meter
from physiclaw.control.arguments import checked
from physiclaw.control.contract import Contract
from physiclaw.control.protocol import Spec, Tools
from physiclaw.control.result import Result
from physiclaw.control.tools.sequence import Sequence
from physiclaw.errors import ApprovalPendingError, ArgumentError, PhysiclawError
from physiclaw.events import Listener
from physiclaw.flows.results import FlowResult, StepResult
from physiclaw.flows.runner import FlowRunner, GetAnswer
from physiclaw.flows.steps import Flow
from physiclaw.journal.history import LOOKING
from physiclaw.journal.trace import Trace
from physiclaw.listing import Listing
from physiclaw.policy.approvals import with_approval
from physiclaw.policy.redactor import Redactor
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.flow_tools import flow_tools

# A person's tools.
_WITHHELD = ("pause", "resume")


class AwayOwner(Protocol):
    """An owner who is reached through the phone that the task is using."""

    def check(self, tool: str, arguments: dict[str, Any]) -> None:
        """Raises for a call that the task may not make."""

    def saw(self, task: Task, tool: str, arguments: dict[str, Any], result: Result) -> None: ...
    def glance(self, task: Task) -> None: ...
    def ask(self, task: Task, text: str, secret: bool) -> str: ...
    def approve(self, task: Task, pending: ApprovalPendingError) -> None:
        """Returns once it is answered, and the page is in front again."""


@dataclass(frozen=True)
class Extras:
    """What a task may have beyond its contract."""

    background: str = ""
    """For the model."""
    abilities: Callable[[Task], Iterable[Ability]] = lambda _: ()
    owner: AwayOwner | None = None
    replay: Flow | None = None
    """Learned steps to try first. A model then only reviews the result."""
    flow: Flow | None = None
    """The owner's own steps, to take in place of thinking."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    approved: Collection[str] = ()
    """As `flows.approved`."""
    now: Callable[[], datetime] = lambda: datetime.now().astimezone()


class Task:
    """`listener` hears each event, on the task's thread."""

    def __init__(
        self,
        agent: Agent,
        tools: Tools,
        contract: Contract,
        listener: Listener,
        extras: Extras | None = None,
    ) -> None:
        self.contract, self._agent, self._tools = contract, agent, tools
        self._extras = extras or Extras()
        self._listener, self._wait_s = listener, agent.settings.wait_s
        self.name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self.trace, self._redact = (Trace(agent.folder, self.name), Redactor(agent.secret_values))
        self.events: list[dict[str, Any]] = []
        self._cancelled, self.ended = threading.Event(), threading.Event()
        self.meter = Meter(contract, self._cancelled)
        self.question = self.approval = self._reply = ""
        self.secret = False
        """Whether the answer to the open question is one."""
        self._report: dict[str, Any] = {"status": "running"}
        self.screen = Listing(())
        """As its latest call left it."""
        self.has_acted = False
        """Whether it has done more on the device than look."""
        self.was_replayed = False
        """Whether learned steps were enough."""
        self.played: FlowResult | None = None
        """How the owner's flow went, once it has ended."""
        self._answers: set[str] = set()
        """The names of the secrets that the owner has answered with."""
        self._asked_to_approve: list[str] = []
        self.lease = tools.take_lease(contract, self.name)
        self._withheld: tuple[str, ...] = _WITHHELD
        if owner := self._extras.owner:
            self.meter.meanwhile = lambda: owner.glance(self)
            self._withheld += ("sequence",)  # each step has to be kept out of the owner's thread

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def run(self) -> dict[str, Any]:
        """Returns the final state."""
        outcome = TaskResult("failed", "a bug ended the task; please report it")
        try:
            self.tell("start", contract=self.contract.model_dump(exclude_defaults=True))
            outcome = self._think()
        except PhysiclawError as error:
            cancelled = TaskResult("stopped", "the task was cancelled")
            outcome = cancelled if self._cancelled.is_set() else TaskResult.of(error)
        finally:
            self._release()
            report = asdict(outcome)
            labels = [e.label for e in self.screen.elements if e.label]
            report["evidence"] = {"checks": report.pop("checks"), "screen": labels}
            self._report = self._redact(report) | {"seconds": round(self.meter.seconds, 1)}
            self._log(outcome)
            self._notify(outcome.status, f"{self.contract.goal}\n{outcome.summary}")
            self.tell("end", **self._report)
            self.ended.set()
        return self.state()

    def state(self) -> dict[str, Any]:
        waiting = {"question": self.question, "approval": self.approval}
        waiting = {what: text for what, text in waiting.items() if text}
        state = {"run": self.name, "goal": self.contract.goal, **self._report, **waiting}
        used = {"steps": self.meter.steps, "tokens": self.meter.tokens, "cached": self.meter.cached}
        texts = {key: self._redact(state[key]) for key in ("goal", *waiting)}
        state |= {"flow": self._extras.flow.path.name} if self._extras.flow else {}
        secret = {"secret": self.secret} if "question" in waiting else {}
        return state | texts | used | secret | ({"status": "waiting"} if waiting else {})

    def answer(self, reply: str) -> None:
        if not self.question:
            raise ArgumentError("the task has no open question", "Follow it again.")
        self._reply, self.question = reply, ""

    def wait_at_most(self, seconds: float) -> None:
        self._wait_s = min(self._wait_s, seconds)

    def cancel(self) -> None:
        """The gesture under way is finished, and the arm parks."""
        self._cancelled.set()
        self._release()

    def tell(self, kind: str, **facts: object) -> None:
        used = {"steps": self.meter.steps, "tokens": self.meter.tokens}
        self.events.append(event := self.trace.add(self._redact({"event": kind, **facts, **used})))
        self._listener(event)

    def ask(self, question: str, secret: bool) -> tuple[str, str]:
        self.secret, self.question = secret, question
        try:
            self.tell("question", text=question, secret=secret)
            self._notify("a question", question)
            if owner := self._extras.owner:
                self._reply = owner.ask(self, question, secret)
            elif not self._wait_for(lambda: not self.question):
                reason = f"nobody answered the question: {question}"
                raise PhysiclawError("help", reason, "Run it again, with the answer in the task.")
        finally:
            self.question = ""
        if not secret:
            return self._reply, ""
        codes = re.findall(r"(?<!\S)\d(?:[ -]?\d){2,}(?=[.,!]?(?:\s|$))", self._reply)
        value = re.sub(r"\D", "", codes[0]) if len(codes) == 1 else self._reply  # "It is 55 66 77"
        self._redact.add(value)
        self._answers.add(name := self._tools.keep_secret(self.lease, value))
        return self._reply, name

    def call(self, tool: str, arguments: dict[str, Any]) -> Result:
        if tool in self._withheld:
            recovery = "Use one that you were given."
            raise PhysiclawError("tool", f"{tool} is not for a task", recovery)
        result = self._sequence(arguments) if tool == "sequence" else self._call(tool, arguments)
        return result if self._agent.settings.images else replace(result, image=None)

    def _sequence(self, arguments: dict[str, Any]) -> Result:
        """After an approval it goes on from the step that needed it."""
        steps, earlier = checked("sequence", Sequence, arguments).actions, ""

        def rest() -> Result:
            nonlocal steps, earlier
            given = {"actions": [step.model_dump() for step in steps]}
            result = self._call("sequence", given)
            if isinstance(result.error, ApprovalPendingError) and result.data:
                steps = steps[(done := result.data["steps_done"]) :]
                earlier += "".join(result.outcome.splitlines(keepends=True)[:-1]) if done else ""
                raise result.error
            return replace(result, text=earlier + result.text)

        return with_approval(rest, self._await_approval)

    def _call(
        self, tool: str, arguments: dict[str, Any], get_answer: GetAnswer | None = None
    ) -> Result:
        """An approval is waited for here, where waiting costs no tokens."""

        def once() -> Result:
            self.meter.check()
            return self._tools.call(tool, arguments, lease=self.lease)

        if (owner := self._extras.owner) and not self._extras.flow:
            owner.check(tool, arguments)
        self.has_acted |= tool not in LOOKING
        result = with_approval(once, get_answer or self._await_approval)
        if owner:
            owner.saw(self, tool, arguments, result)
        if result.error and not result.error.kind.allows_next_step:
            raise result.error
        self.screen = result.listing
        return result

    def _await_approval(self, pending: ApprovalPendingError, advice: str = "") -> None:
        if advice := advice if self._extras.flow else "":  # only the owner's own flows have entries
            self.tell("warning", text=advice)
        self.approval = f"{pending.approval}: {pending.reason}"
        try:
            self.tell("approval", id=pending.approval, text=pending.reason)
            command = f"physiclaw approve {pending.approval}"
            self._notify("approval needed", f"{pending.reason}\n{command}")
            self._asked_to_approve.append(self._tools.approvals().get(pending.approval, ""))
            if owner := self._extras.owner:
                owner.approve(self, pending)
            elif not self._wait_for(lambda: pending.approval not in self._tools.approvals()):
                recovery = "Run it again and answer, or give it an allowance with --allow-pay."
                raise PhysiclawError("help", pending.reason, advice or recovery)
        finally:
            self.approval = ""

    def _wait_for(self, answered: Callable[[], bool]) -> bool:
        began = time.monotonic()
        while not answered():
            self.meter.check()
            if time.monotonic() - began >= self._wait_s:
                return False
            self._cancelled.wait(0.2)
        return True

    def _think(self) -> TaskResult:
        if self._extras.flow:
            return self._follow(self._extras.flow)
        agent, warn = self._agent, lambda text: self.tell("warning", text=text)
        knowledge = Knowledge(agent.folder, warn)
        specs = [
            spec if agent.settings.images else _without_pictures(spec)
            for spec in self._tools.offered()
            if spec.name not in self._withheld and not self.contract.objection(spec.name)
        ]
        system, abilities = prompt.SYSTEM + knowledge.prompt, knowledge.abilities(self._redact)
        allowed = [spec.name for spec in specs]
        abilities += flow_tools(allowed, self._run_flow, partial(self._call, "peek", {}), warn)
        abilities += [*DailyLog(agent.folder).abilities(), *self._extras.abilities(self)]
        background = [f"It is now {self._extras.now():%A %Y-%m-%d %H:%M}.", self._extras.background]
        notes = AppNotes(agent.folder, self._redact)
        brain = Brain(
            agent.model, self, system, specs, abilities, agent.settings.context_tokens, notes
        )
        done: list[str] = []
        if flow := self._extras.replay:
            if outcome := self._replay(flow, brain, done):
                return outcome
            background += ["A replay of the last time has got this far. Go on from here:", *done]
        return brain.run("\n".join(filter(None, background)), done)

    def _run_flow(self, flow: Flow, values: Mapping[str, str]) -> FlowResult:
        extras, allowed = self._extras, {name.lower() for name in self.contract.secrets}
        lacking = [name for name in flow.secrets if name.lower() not in allowed | self._answers]
        if lacking and flow is not extras.replay:
            reason = f"the flow types the secret {lacking[0]}, which this task may not"
            raise PhysiclawError("contract", reason, "No step was taken.")

        def call(tool: str, arguments: dict[str, Any], get_answer: GetAnswer) -> Result:
            # A flow that the model calls has been told of already, as one step.
            if tool not in LOOKING and (flow is extras.flow or flow is extras.replay):
                self.tell("step", tool=tool, arguments=arguments, said="")
            return self._call(tool, arguments, get_answer)

        def tell(taken: StepResult) -> None:
            if extras.flow:
                file, line = taken.step.path.name, taken.step.line
                self.tell("flow", text=str(taken), verdict=taken.verdict, file=file, line=line)

        runner = FlowRunner(self._tools, call, self._await_approval, extras.approved, tell)
        return runner.run(flow, values)

    def _follow(self, flow: Flow) -> TaskResult:
        self.played = played = self._run_flow(flow, flow.bound(self._extras.inputs))
        if error := played.error:
            return replace(TaskResult.of(error), summary=f"{played.step}: {error.reason}")
        read = [each.report for each in played.taken if each.step.kind == "read"]
        return TaskResult("succeeded", f"The flow {flow.name} passed.", "; ".join(read))

    def _replay(self, flow: Flow, brain: Brain, done: list[str]) -> TaskResult | None:
        """None if the brain should take over. `done` gets a line for each step."""
        played = self._run_flow(flow, flow.bound({}))
        done += map(str, played.taken)
        if played.error and not played.error.kind.allows_next_step:
            raise played.error
        if played.error:
            self.tell("warning", text=f"The replay stopped at {played.step}: {played.error.reason}")
            return None
        checks = brain.check_claim(done)[0]
        if unmet := "; ".join(check.reason for check in checks if not check.met):
            self.tell("warning", text=f"The review rejected the replay: {unmet}")
            done.append(f"the review rejected that: {unmet}")
            return None
        self.was_replayed = True
        return TaskResult("succeeded", "I repeated the steps of last time.", checks=checks)

    def _log(self, outcome: TaskResult) -> None:
        asked = [f"Asked to approve: {each}." for each in self._asked_to_approve]
        parts = [f"{self.contract.goal[:200]} -> {outcome.status}.", *asked, outcome.answer]
        line = self._redact(" ".join(filter(None, [*parts, outcome.summary])))
        DailyLog(self._agent.folder).add(self._extras.now(), line)

    def _notify(self, title: str, text: str) -> None:
        if not self._agent.notifier.send(title, self._redact(text)):
            self.tell("warning", text="The notification could not be delivered.")

    def _release(self) -> None:
        with suppress(PhysiclawError):  # a server that has gone holds no lease
            self._tools.end_lease(self.lease)


def _without_pictures(spec: Spec) -> Spec:
    fields = {name: each for name, each in spec.schema["properties"].items() if name != "image"}
    return replace(spec, schema=spec.schema | {"properties": fields})
