"""One task on a thread of its own, which can be followed, answered and cancelled."""

from __future__ import annotations

import re
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from physiclaw.brain import prompt
from physiclaw.brain.knowledge import Knowledge
from physiclaw.brain.loop import Brain
from physiclaw.brain.meter import Meter
from physiclaw.brain.model import Model
from physiclaw.brain.outcome import Outcome
from physiclaw.brain.providers import choose, model_at
from physiclaw.control.access import STEP_PHASES, Spec, Tools
from physiclaw.control.approvals import with_approval
from physiclaw.control.contract import Contract
from physiclaw.control.event_log import EventLog
from physiclaw.control.redactor import Redactor
from physiclaw.control.result import Result
from physiclaw.errors import ApprovalPendingError, PhysiclawError
from physiclaw.events import Listener
from physiclaw.keychain import load_secrets
from physiclaw.settings import AgentSettings, Settings, user_dir
from physiclaw.tasks.flow_tools import flow_tools
from physiclaw.tasks.notify import Notifier

# A person's tools, and one that would hide its steps from the loop's checks.
_WITHHELD = ("pause", "resume", "sequence")


@dataclass(frozen=True)
class Agent:
    """All that a task needs besides a device and a contract."""

    model: Model
    settings: AgentSettings
    folder: Path
    notifier: Notifier
    secret_values: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> Agent:
        """Raises, saying what to set, if no task could run."""
        endpoint, notifier = choose(settings), Notifier(settings.notify.urls)
        Knowledge(user_dir())
        secret_values = (endpoint.api_key, *load_secrets().values())
        return cls(model_at(endpoint), settings.agent, user_dir(), notifier, secret_values)


class Task:
    """`listener` hears each event, on the task's thread.

    `ask_by` tells the model how to reach an owner who would never see an `ask_owner`.
    """

    def __init__(
        self, agent: Agent, tools: Tools, contract: Contract, listener: Listener, ask_by: str = ""
    ) -> None:
        self.contract, self._agent, self._tools, self._ask_by = contract, agent, tools, ask_by
        self._listener, self._wait_s = listener, agent.settings.wait_s
        self.name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self.trace, self._redact = (
            EventLog.trace(agent.folder, self.name),
            Redactor(agent.secret_values),
        )
        self.events: list[dict[str, Any]] = []
        self._cancelled, self.ended = threading.Event(), threading.Event()
        self.meter = Meter(contract, self._cancelled)
        self.question = self.approval = self._reply = ""
        self.secret = False
        """Whether the answer to the open question is one."""
        self._report: dict[str, Any] = {"status": "running"}
        self._screen: list[str] = []
        self._lease = tools.take_lease(contract, self.name)

    def start(self) -> None:
        threading.Thread(target=self.run, name="task", daemon=True).start()

    def run(self) -> dict[str, Any]:
        """Returns the final state."""
        outcome = Outcome("failed", "a bug ended the task; please report it")
        try:
            self.tell("start", contract=self.contract.model_dump(exclude_defaults=True))
            outcome = self._think()
        except PhysiclawError as error:
            cancelled = Outcome("stopped", "the task was cancelled")
            outcome = cancelled if self._cancelled.is_set() else Outcome.of(error)
        finally:
            self._release()
            report = asdict(outcome)
            report["evidence"] = {"checks": report.pop("checks"), "screen": self._screen}
            self._report = self._redact(report) | {"seconds": round(self.meter.seconds, 1)}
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
        secret = {"secret": self.secret} if "question" in waiting else {}
        return state | texts | used | secret | ({"status": "waiting"} if waiting else {})

    def answer(self, reply: str) -> None:
        if not self.question:
            raise PhysiclawError("arguments", "the task has no open question", "Follow it again.")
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
        if self._ask_by:
            raise PhysiclawError("tool", "the owner cannot see ask_owner", self._ask_by)
        self.secret, self.question = secret, question
        try:
            self.tell("question", text=question, secret=secret)
            self._notify("a question", question)
            if not self._wait_for(lambda: not self.question):
                reason = f"nobody answered the question: {question}"
                raise PhysiclawError("help", reason, "Run it again, with the answer in the task.")
        finally:
            self.question = ""
        if not secret:
            return self._reply, ""
        codes = re.findall(r"(?<!\S)\d(?:[ -]?\d){2,}(?=[.,!]?(?:\s|$))", self._reply)
        value = re.sub(r"\D", "", codes[0]) if len(codes) == 1 else self._reply  # "It is 55 66 77"
        self._redact.add(value)
        return self._reply, self._tools.keep_secret(self._lease, value)

    def call(self, tool: str, arguments: dict[str, Any]) -> Result:
        result = self._call(tool, arguments)
        return result if self._agent.settings.images else replace(result, image=None)

    def _call(self, tool: str, arguments: dict[str, Any]) -> Result:
        """An approval is waited for here, where waiting costs no tokens."""
        if tool in _WITHHELD:
            raise PhysiclawError(
                "tool", f"{tool} is not for a task", "Use a tool that you were given."
            )

        def once() -> Result:
            self.meter.check()
            return self._tools.call(tool, arguments, lease=self._lease)

        result = with_approval(once, self._await_approval)
        if result.error and result.error.phase not in STEP_PHASES:
            raise result.error
        self._screen = [e.label for e in result.elements if e.label]
        return result

    def _await_approval(self, pending: ApprovalPendingError) -> None:
        self.approval = f"{pending.approval}: {pending.reason}"
        try:
            self.tell("approval", id=pending.approval, text=pending.reason)
            self._notify(
                "approval needed", f"{pending.reason}\nphysiclaw approve {pending.approval}"
            )
            if not self._wait_for(lambda: pending.approval not in self._tools.approvals()):
                recovery = "Run it again and answer, or give it an allowance with --allow-pay."
                raise PhysiclawError("help", pending.reason, recovery)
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

    def _think(self) -> Outcome:
        agent, knowledge = self._agent, Knowledge(self._agent.folder)
        specs = [
            spec if agent.settings.images else _without_pictures(spec)
            for spec in self._tools.offered()
            if spec.name not in _WITHHELD and not self.contract.objection(spec.name)
        ]
        system, abilities = prompt.SYSTEM + knowledge.prompt, knowledge.abilities(self._redact)
        allowed, warn = [spec.name for spec in specs], lambda text: self.tell("warning", text=text)
        abilities += flow_tools(allowed, self._call, self._tools.clock, warn)
        return Brain(
            agent.model, self, system, specs, abilities, agent.settings.context_tokens
        ).run()

    def _notify(self, title: str, text: str) -> None:
        if not self._agent.notifier.send(title, self._redact(text)):
            self.tell("warning", text="The notification could not be delivered.")

    def _release(self) -> None:
        with suppress(PhysiclawError):  # a server that has gone holds no lease
            self._tools.end_lease(self._lease)


def _without_pictures(spec: Spec) -> Spec:
    fields = {name: each for name, each in spec.schema["properties"].items() if name != "image"}
    return replace(spec, schema=spec.schema | {"properties": fields})
