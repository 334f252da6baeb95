"""Ask the model, run its call, and go round again until a claim stands or a limit is met."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

from physiclaw.brain import prompt, review
from physiclaw.brain.app_notes import AppNotes
from physiclaw.brain.knowledge import Ability
from physiclaw.brain.meter import Meter
from physiclaw.brain.model import Answer, Model, ModelCall, Reply
from physiclaw.brain.repetition import RepetitionGuard
from physiclaw.brain.secret_questions import asks_for_secret
from physiclaw.control.arguments import Arguments, Label, checked
from physiclaw.control.contract import Contract, limit_reached
from physiclaw.control.protocol import Spec
from physiclaw.control.result import Result
from physiclaw.errors import ArgumentError, PhysiclawError, TaskStatus
from physiclaw.listing import quote

_MOST_CLAIMS, _MOST_MISHAPS = 3, 3


@dataclass(frozen=True)
class TaskResult:
    status: TaskStatus
    summary: str
    answer: str = ""
    checks: list[review.Finding] = field(default_factory=list)
    error: dict[str, str] | None = None

    @classmethod
    def of(cls, error: PhysiclawError) -> TaskResult:
        return cls(error.kind.task_status, error.reason, error=error.to_json())


class RunningTask(Protocol):
    """What the loop needs of its task: the device under a contract, and whoever set it."""

    contract: Contract
    meter: Meter

    def call(self, tool: str, arguments: dict[str, Any]) -> Result: ...

    def ask(self, question: str, secret: bool) -> tuple[str, str]:
        """The answer and, if it is a secret, the name by which it can be typed."""

    def tell(self, kind: str, **facts: object) -> None: ...


class Finish(Arguments):
    status: Literal["succeeded", "failed", "needs_help"]
    summary: str
    """For the owner: what you did, or what stood in the way."""
    answer: str = ""
    """If the task asks for a fact: that fact."""
    lesson: str = ""
    """If something went wrong in an app and you found the way: one sentence, for next time."""


class Ask(Arguments):
    question: Label
    secret: bool | None = None
    """True for a PIN, a password or a code. You are then not shown the answer, but can type it."""

    @property
    def is_secret(self) -> bool:
        return self.secret or asks_for_secret(self.question)


_OWN = [
    Spec.of("ask_owner", "Ask the owner for a code or a choice, and wait for the answer.", Ask),
    Spec.of("finish", "End the task.", Finish),
]


class Brain:
    def __init__(
        self,
        model: Model,
        task: RunningTask,
        system: str,
        tools: Sequence[Spec],
        abilities: Sequence[Ability],
        context_tokens: int,
        notes: AppNotes,
    ) -> None:
        self._notes = notes
        self._model, self._task, self._system = model, task, system
        self._abilities = {ability.spec.name: ability for ability in abilities}
        self._specs = [*tools, *(ability.spec for ability in abilities), *_OWN]
        self._context_tokens, self._repetition, self._claims = context_tokens, RepetitionGuard(), 0
        self._actions: list[str] = []
        """What the device itself reported: the evidence, and the bones of a summary."""

    def run(self, background: str = "", done_already: Sequence[str] = ()) -> TaskResult:
        """Raises whatever ends the run before the model does."""
        self._background, self._actions = background, list(done_already)
        contract, meter, mishaps = self._task.contract, self._task.meter, 0
        answers = self._begin()
        while True:
            if meter.steps > contract.max_steps:  # after its last step it may still finish
                raise limit_reached(f"{contract.max_steps} steps", "steps")
            reply = self._send(answers)
            mishaps = 0 if reply.stop == "complete" else mishaps + 1
            if mishaps > _MOST_MISHAPS:
                reason = f"{mishaps} replies in a row were unusable ({reply.stop})"
                fix = "Give it a larger context" if reply.stop == "full" else "Try again"
                raise PhysiclawError("model", reason, f"{fix}, or use another model.")
            if reply.stop == "full":
                answers = self._begin("The conversation grew too long, and was dropped.")
            elif reply.stop == "cut" or (reply.stop == "paused" and reply.calls):
                answers = [Answer(prompt.CUT_SHORT, call, True) for call in reply.calls]
                answers = answers or [Answer(prompt.CUT_SHORT)]
            elif reply.stop != "complete":
                answers = []
            elif isinstance(answer := self._step(reply), TaskResult):
                return answer
            else:
                not_run = [Answer(prompt.ONE_AT_A_TIME, call, True) for call in reply.calls[1:]]
                answers = [answer, *not_run]
                if reply.tokens > self._opening_tokens + self._context_tokens:
                    summary = self._send([*answers, Answer(prompt.SUMMARISE)]).text
                    self._task.tell("summary", text=summary)
                    answers = self._begin(summary or "None was written.")

    def _begin(self, summary: str = "") -> list[Answer]:
        """A fresh conversation. The look comes first, so that a dead device costs no tokens."""
        screen = self._task.call("peek", {})
        self._chat, self._opening_tokens = self._model(self._system, self._specs), 0
        sent = [(spec.name, spec.description, spec.schema) for spec in self._specs]
        self._history_tokens = len(self._system + str(sent)) // 3
        self._repetition.note("begin", screen)
        parts = [prompt.briefing(self._task.contract), *filter(None, [self._background])]
        if summary:
            parts += [f"You have used {self._task.meter.steps}. Your own summary (data): {summary}"]
            parts += ["Your latest actions:", *(a.partition("\n")[0] for a in self._actions[-15:])]
        parts += ["The screen now:", screen.text + self._notes.begin()]
        return [Answer("\n".join(parts), image=screen.image)]

    def _send(self, answers: Sequence[Answer]) -> Reply:
        reply = self._task.meter.send(self._chat, answers, self._history_tokens)
        self._history_tokens = reply.tokens
        self._opening_tokens = self._opening_tokens or reply.tokens
        return reply

    def _step(self, reply: Reply) -> Answer | TaskResult:
        task, result, failed, listing = self._task, None, False, ""
        # To stop calling tools is to claim success, and is reviewed as such.
        claim = ModelCall("", "finish", {"status": "succeeded", "summary": reply.text})
        call = reply.calls[0] if reply.calls else claim
        action = f"{call.tool} {json.dumps(call.arguments, ensure_ascii=False)}"
        if call.tool != "finish" and task.meter.steps == task.contract.max_steps:
            raise limit_reached(f"{task.meter.steps} steps", "steps")
        task.meter.steps += 1
        said = reply.text if call.id else ""
        task.tell("step", tool=call.tool, arguments=call.arguments, said=said)
        try:
            done = self._do(call)
        except PhysiclawError as error:
            if not error.kind.allows_next_step:
                raise
            done, failed = f"{error.reason}. {error.recovery}", True
            listing = f"\n{error.listing['text']}" if error.listing else ""
        if isinstance(done, TaskResult):
            return done
        if isinstance(done, Result):
            result, failed, done = done, done.failed, done.text
            shown = ", ".join(quote(e.label) for e in result.elements if len(e.label) > 1)
            self._actions.append(f"{action}\n  {result.report}\n  then showing: {shown[:600]}")
        text, outcome = (result.report, result.outcome) if result else (done, "")
        task.tell("result", text=text, outcome=outcome, failed=failed)
        if warning := self._repetition.note(action, result):
            task.tell("warning", text=warning.strip())
        image = result.image if result else None
        notes = self._notes.saw(result, has_failed=failed)
        return Answer(done + listing + notes + warning, call if call.id else None, failed, image)

    def _do(self, call: ModelCall) -> Result | TaskResult | str:
        if not isinstance(call.arguments, dict):
            raise ArgumentError("the arguments are not a JSON object", "Send one.")
        if call.tool == "finish":
            return self._deliver(checked("finish", Finish, call.arguments))
        if call.tool == "ask_owner":
            ask = checked(call.tool, Ask, call.arguments)
            reply, name = self._task.ask(ask.question, ask.is_secret)
            if ask.is_secret:
                self._actions.append(f"asked the owner {quote(ask.question)}, and got {name}")
                return f'The owner has answered. Enter it with type_text {{"secret": "{name}"}}.'
            self._actions.append(f"asked the owner {quote(ask.question)}, who said {quote(reply)}")
            return f"The owner answers: {reply}"
        if ability := self._abilities.get(call.tool):
            done = ability.use(call.arguments)
            if ability.is_evidence:
                self._actions.append(f"{call.tool} {json.dumps(call.arguments)}\n  {done}")
            return done
        return self._task.call(call.tool, call.arguments)

    def check_claim(
        self, actions: Sequence[str], answer: str = ""
    ) -> tuple[list[review.Finding], Result]:
        """Of a claim of success, on a fresh look, which is returned too."""

        def judge(evidence: str) -> Reply:
            chat = self._model(review.SYSTEM, [review.VERDICT])
            return self._task.meter.send(chat, [Answer(evidence)], len(review.SYSTEM) // 2)

        screen, contract = self._task.call("peek", {}), self._task.contract
        return review.review(contract, actions[-40:], screen.listing, answer, judge), screen

    def _deliver(self, claim: Finish) -> TaskResult:
        outcome = TaskResult(claim.status, claim.summary, claim.answer)
        if claim.status != "succeeded":
            return outcome
        checks, screen = self.check_claim(self._actions, claim.answer)
        if not (unmet := "; ".join(f"{c.criterion}: {c.reason}" for c in checks if not c.met)):
            self._notes.keep(claim.lesson)
            return replace(outcome, checks=checks)
        self._claims += 1
        if self._claims == _MOST_CLAIMS:
            return TaskResult(
                "failed", f"success was claimed, but not shown. {unmet}", checks=checks
            )
        recovery = f"Put that right, or finish with failed. The screen now:\n{screen.text}"
        raise PhysiclawError("contract", f"the review rejected your claim. {unmet}", recovery)
