"""The steps of errands that succeeded, kept as flows for the next time."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from physiclaw.brain.words import has_phrase, whole_words
from physiclaw.control.contract import Contract
from physiclaw.control.tools import EVERY_TOOL
from physiclaw.errors import PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.flows import recorder
from physiclaw.flows.reading import load, slug
from physiclaw.flows.steps import Flow
from physiclaw.journal.entry import JournalStep
from physiclaw.journal.history import RunHistory
from physiclaw.journal.pictures import PictureStore
from physiclaw.listing import Listing
from physiclaw.listing.labels import tidy
from physiclaw.tasks.task import Task

# With one of these, the same words may mean other steps on another day.
_DEPENDS = whole_words(
    r"if|unless|when|whether|latest|last|next|first|new|unread|again|same|it|them|that|this"
    r"|those|any|all|every|most|least|best|\w+est|today|tonight|tomorrow|yesterday|toggle|flip"
    r"|switch|\w+day|如果|最|今天|明天|昨天|再|这|那|新|所有|未读|切换"
)
# A model may put what it has read into its summary, and give no answer.
_ASKS = whole_words(
    r"tell me|let me know|what|which|who|where|how|why|read|check|\?|告诉我|什么|多少|吗|查"
)
# Within a word, 请 is no "please": 申请 is to apply, and 请假 to ask for leave.
_FILLER = whole_words(r"please|(?<![申邀聘宴提恳])请(?![假客求教柬帖])|[,!]|\.(?!\d)")
# In characters. Shorter words are on too many pages to prove which one this is.
_SHORTEST_CHECK = 4
_QUIT: tuple[str, dict[str, Any]] = "force_quit", {}


def _key(goal: str) -> str:
    return " ".join(_FILLER.sub(" ", tidy(goal).casefold()).split())


def _has_key(value: Any, key: str) -> bool:
    """At any depth of a flow's steps."""
    if isinstance(value, dict):
        return key in value or _has_key([*value.values()], key)
    return isinstance(value, list) and any(_has_key(each, key) for each in value)


class LearnedFlows:
    """`journals` are the folders in which the device may keep its journal."""

    def __init__(self, folder: Path, journals: Sequence[Path]) -> None:
        self._folder, self._journals = folder / "learned", journals

    def _path(self, goal: str) -> Path:
        mark = hashlib.sha256(_key(goal).encode()).hexdigest()[:8]
        return self._folder / f"{slug(_key(goal))}-{mark}.flow.yaml"

    def find(self, contract: Contract, offered: Collection[str]) -> Flow | None:
        """One that cannot be read is as good as none, and is learned anew."""
        with suppress(PhysiclawError):
            flow = load(self._path(contract.goal))
            is_allowed = all(t in offered and not contract.objection(t) for t in flow.tools)
            # An older release kept an errand's answer as the flow's description.
            is_question = flow.description or _ASKS.search(_key(contract.goal))
            return flow if is_allowed and not (contract.criteria or is_question) else None
        return None

    def learn(self, task: Task) -> bool:
        """From a checked success, if its steps would mean the same on another day.

        An answer has to be read anew each time, so a task that gave one is not kept.
        """
        goal, state = task.contract.goal, task.state()
        if state["answer"] or _ASKS.search(_key(goal)):
            return False
        used = {event["tool"] for event in task.events if event["event"] == "step"}
        needs_thought = any(t not in (*EVERY_TOOL, "finish", "load_skill") for t in used)
        runs = (run for folder in self._journals for run in RunHistory(folder).runs())
        found = (run for run in runs if run.name == task.name)
        if needs_thought or _DEPENDS.search(_key(goal)) or not (run := next(found, None)):
            return False
        entries = _without_restarts(recorder.succeeded(run.steps()))
        typed = [e.arguments.get("text") or "" for e in entries]
        if not entries or not all(has_phrase(_key(goal), _key(text)) for text in typed):
            return False
        try:
            flow = recorder.draft(goal, entries, PictureStore(run.folder))
        except PhysiclawError:
            return False
        steps = _from_a_known_start(flow["steps"])
        ending = _last_checks(steps, entries, task.screen)
        if ending is None or _has_key(steps, "bbox"):  # a bare place may hold anything next time
            return False
        text = recorder.as_yaml(flow | {"steps": steps + ending})
        write_atomically(self._path(goal), text.encode())
        return True


def _without_restarts(entries: list[JournalStep]) -> list[JournalStep]:
    """A replay that stopped has left its own unlocking, and its fresh start of an app."""
    kept: list[JournalStep] = []
    for entry in entries:
        again = [(each.tool, each.arguments) for each in kept[-2:]]
        if entry.tool == "open_app" and again == [("open_app", entry.arguments), _QUIT]:
            del kept[-2:]
        if entry.tool != "unlock_phone":
            kept.append(entry)
    return kept


def _from_a_known_start(steps: list[Any]) -> list[Any]:
    result: list[Any] = ["unlock_phone"]
    for step in steps:
        name = step.get("open_app") if isinstance(step, dict) else None
        fresh = {"open_app": {"name": name, "fresh": True}}
        result.append(fresh if name and fresh not in result else step)
    return result


def _last_checks(steps: list[Any], entries: list[JournalStep], screen: Listing) -> list[Any] | None:
    """What proves the end of a replay. None if nothing would."""
    if _has_key(steps[-1], "expect") or _has_key(steps[-1], "state"):
        return []
    before = Listing(entries[-1].before or entries[-1].shown)
    whole = dict.fromkeys(screen.sentence_at(e).label for e in screen.elements if e.label)
    fresh = [
        label
        for label in whole
        if _SHORTEST_CHECK <= len(label) <= recorder.LONGEST_CHECK
        and not re.search(r"[\d$]", label)
        if screen.labelled(label) and not before.showing(label)
    ]
    return [{"expect": label} for label in fresh[:2]] or None
