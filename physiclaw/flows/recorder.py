"""From the journal's entries to a flow that a person would have written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from physiclaw.control.targets import SIDES, Target
from physiclaw.errors import FlowError, PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.flows.reading import slug
from physiclaw.flows.running import RUN_PREFIX
from physiclaw.flows.steps import HOLD_TARGETS, KINDS, TARGET_KEYS, keys_of, literal, shortest_form
from physiclaw.journal.entry import JournalEntry, JournalStep
from physiclaw.journal.history import Run, RunHistory
from physiclaw.journal.log import device_folders
from physiclaw.journal.pictures import PictureStore
from physiclaw.listing import Box, Element, Listing, quote
from physiclaw.listing.labels import read_exactly
from physiclaw.listing.loading import LOADING
from physiclaw.settings import user_dir
from physiclaw.vision.icon_hash import icon_hash
from physiclaw.vision.pictures import decode

_DISMISSES = re.compile(
    r"not ?now|no,? ?thanks|(maybe|remind me)? ?later|skip|dismiss|got ?it"
    r"|跳过|以后再说|暂不|知道了",
    re.IGNORECASE,
)
# In characters. OCR is likely to misread something in a longer label.
LONGEST_CHECK = 120
# OCR is sure enough of a label above this to read it the same way next time.
_SURE_CONF = 0.9
# A list has so many rows or more, whose left edges differ by less than this much of the width.
_LIST_ROWS, _SAME_EDGE = 6, 0.015
_UNRECORDED = ("screenshot", "pause", "resume")


def record(name: str, entries: Sequence[JournalEntry], pictures: PictureStore) -> str:
    return as_yaml(draft(name, succeeded(entries), pictures))


def run_to_record(name: str | None) -> tuple[Run, str]:
    """The task or sitting of that name, or else the latest. With its goal, if it had one."""
    every = (each for folder in device_folders(user_dir()) for each in RunHistory(folder).runs())
    known = [each for each in every if each.step_count and not each.name.startswith(RUN_PREFIX)]
    known.sort(key=lambda each: each.last_time)
    if not (chosen := [each for each in known if name in (None, each.name)]):
        latest = ", ".join(each.name for each in known[-5:]) or "none: tap something first"
        raise FlowError("the journal has no such run", f"The latest are {latest}.")
    verdict = chosen[-1].verdict(user_dir())
    if verdict and verdict.get("status") != "succeeded":
        reason = f"task {chosen[-1].name} did not succeed"
        raise FlowError(reason, "Name one that did, or tick its steps in the console.")
    return chosen[-1], verdict.get("goal", "")


def as_yaml(flow: dict[str, Any]) -> str:
    return yaml.dump(flow, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)


def succeeded(entries: Sequence[JournalEntry]) -> list[JournalStep]:
    """A sequence counts as its steps, even if a later one of them failed."""
    return [step for e in entries for step in e.parts or (() if e.error else (e,))]


def draft(name: str, entries: Sequence[JournalStep], pictures: PictureStore) -> dict[str, Any]:
    kept = [_completed(entry) for entry in entries if entry.tool not in _UNRECORDED]
    recorder = _Recorder(pictures)
    for entry, following in zip(kept, [*kept[1:], None], strict=False):
        try:
            recorder.add(entry, following)
        except (LookupError, TypeError, AttributeError):  # its tool, or its arguments, are unknown
            reason = f"the journal's {quote(entry.tool)} cannot be made into a step"
            raise FlowError(reason, "Record only the steps after it.") from None
    if not (steps := recorder.steps):
        raise FlowError("that run has no step to record", "Choose another.")
    inputs = {"inputs": Inline(recorder.inputs)} if recorder.inputs else {}
    return {"version": 1, "name": name, **inputs, "steps": steps}


def save(name: str, text: str, path: Path | None = None) -> Path:
    """By default among the saved flows, which the brain is offered."""
    path = path or user_dir() / "flows" / f"{slug(name)}.flow.yaml"
    if path.is_file():
        raise FlowError(
            f"the flow {path.name} exists already", f"Give another name, or delete {path}."
        )
    write_atomically(path, text.encode())
    return path


def _completed(entry: JournalStep) -> JournalStep:
    """A switch that was in its state already was not touched, but its step has to be kept."""
    given = entry.arguments
    if not given.get("state") or entry.target or entry.after is None:
        return entry
    screen = entry.screen_after
    with suppress(PhysiclawError, ValueError, IndexError):
        target = Target(**{key: given[key] for key in Target.model_fields if key in given})
        row = screen.elements[target.id] if target.id is not None else None
        box = Box(*target.bbox) if target.bbox else (row or target.find(screen)).bbox
        return replace(entry, before=entry.after, target=box, changed=False)
    return entry


def _scrolls(entry: JournalStep) -> bool:
    vertical = entry.arguments.get("direction", "down") in ("up", "down")
    return entry.tool in ("swipe", "scroll_to") and vertical


def _touched(entry: JournalStep) -> Element | None:
    if not entry.target:
        return None
    box, elements = entry.target, entry.screen_before.elements
    under = (e for e in elements if e.bbox.holds(box.x, box.y))
    return max(under, key=lambda e: e.bbox.iou(box), default=None)


def _in_list(entry: JournalStep | None) -> bool:
    """Whether it touched a row of a list, which may be scrolled elsewhere next time."""
    if not (entry and entry.tool == "tap" and (element := _touched(entry))):
        return False
    texts = [e.bbox for e in entry.screen_before.elements if len(e.label) > 1]
    row = next((box for box in texts if box.shares_line_with(element.bbox)), None)
    column = [box for box in texts if row and abs(box.left - row.left) < _SAME_EDGE]
    return len(column) >= _LIST_ROWS and element.bbox.y > entry.screen_before.layout.title_bar


class _Recorder:
    def __init__(self, pictures: PictureStore) -> None:
        self._pictures = pictures
        self.steps: list[object] = []
        self.inputs: dict[str, str] = {}
        self._scrolling: list[JournalStep] = []

    def add(self, entry: JournalStep, following: JournalStep | None) -> None:
        tool, state = entry.tool, entry.arguments.get("state")
        if _scrolls(entry) and following:
            self._scrolling.append(entry)
            return
        # How far a swipe scrolls differs from phone to phone, so the row is searched for instead.
        for each in [] if _in_list(entry) else self._scrolling:
            self._step(each)
        self._scrolling = []
        focuses = following and following.tool in ("type_text", "press_key")
        was_approved = isinstance(entry, JournalEntry) and entry.approved
        if tool == "tap" and entry.changed is False and not (focuses or state or was_approved):
            return
        if not self._step(entry).get("state"):  # a switch's step checks itself
            self._check(entry, following)

    def _step(self, entry: JournalStep) -> dict[str, Any]:
        tool = entry.tool
        given = {k: v for k, v in entry.arguments.items() if v is not None}
        defaults = {key: field.default for key, field in keys_of(tool).items()}
        given = {k: v for k, v in given.items() if v != defaults.get(k)}
        named = {}
        if issubclass(KINDS[tool], Target):
            named = self._target(entry, given)
            given = named | {k: v for k, v in given.items() if k not in Target.model_fields}
        for key in set(HOLD_TARGETS) & set(given):
            # Only the first target's place is in the journal.
            first = key not in ("end", "within")
            inner = self._target(entry, given[key]) if first else self._second(entry, given[key])
            given[key] = inner["label"] if list(inner) == ["label"] else Inline(inner)
        if tool == "type_text" and "text" in given:
            name = f"text{len(self.inputs) + 1 if self.inputs else ''}"
            self.inputs[name], given["text"] = given["text"], f"${{{name}}}"
        else:
            plain = {k: v for k, v in given.items() if k not in (*named, "command")}
            given |= {k: literal(v) for k, v in plain.items() if isinstance(v, str)}
        options = {"search": True} if _in_list(entry) else {}
        if _DISMISSES.fullmatch(named.get("label", "")):
            options = {"optional": True}
        value = shortest_form(tool, Inline(given))
        self.steps.append({tool: value, **options} if given else tool)
        return named

    def _target(self, entry: JournalStep, target: dict[str, Any]) -> dict[str, Any]:
        if entry.before is None:  # nothing is kept of a call that entered a secret
            rows = entry.shown
            if target.get("id") is None:
                return {key: target[key] for key in TARGET_KEYS if target.get(key) is not None}
            if target["id"] >= len(rows):
                reason = "the field that the secret went into is not known"
                raise FlowError(reason, "Name it by its label, and record that.")
            entry = JournalStep(tool="", before=rows, target=rows[target["id"]].bbox)
        jpeg = self._pictures.get(entry.pictures[0] if entry.pictures else None)
        screen = entry.screen_before
        element = None if entry.tool in ("swipe", "scroll") else _touched(entry)
        state = {"state": target["state"]} if target.get("state") else {}
        if element and (way := simplest_name(element, screen, jpeg, state)):
            return {k: v if k in ("icon", "state") else self._text(v) for k, v in way.items()}
        return {"bbox": entry.target and list(entry.target), **state}

    def _second(self, entry: JournalStep, target: dict[str, Any]) -> dict[str, Any]:
        rows = entry.screen_before.elements
        if target.get("id") is not None and target["id"] < len(rows):
            return self._target(replace(entry, target=rows[target["id"]].bbox), target)
        return {key: target[key] for key in TARGET_KEYS if target.get(key) is not None}

    def _text(self, label: str) -> str:
        typed = (n for n, text in self.inputs.items() if read_exactly(text, label))
        return next((f"${{{name}}}" for name in typed), literal(label))

    def _check(self, entry: JournalStep, following: JournalStep | None) -> None:
        """Expect something that the step brought about, unless the next one waits for it anyway."""
        before, after = entry.screen_before, entry.screen_after
        later = following.screen_before if following and following.before is not None else after
        typed = [*self.inputs.values()][-1:] if entry.tool == "type_text" or not following else []
        next_target = following and _touched(following)
        awaited = next_target and next_target.label and not before.showing(next_target.label)
        # A list may open scrolled elsewhere next time, with other rows in sight.
        scrolls = following and (_scrolls(following) or _in_list(following))
        fresh = []
        if entry.tool != "type_text" and not (awaited or scrolls):
            # The diff leaves out what changes by itself, such as a carousel.
            appeared = (e.label for e in (entry.diff.appeared if entry.diff else ()))
            sentences = (after.sentence_at(e).label for a in appeared for e in after.find_all(a))
            fresh = [label for label in sentences if _is_worth_expecting(label, before, later)]
            fresh.sort(key=lambda label: (label in ("Back", "返回"), bool(re.search(r"\d", label))))
        whole = [text for text in typed if after.labelled(text)]
        for text in dict.fromkeys(map(self._text, [*fresh[:1], *whole])):
            self.steps.append({"expect": text})
        for text in typed:
            if text not in whole and after.containing(text):
                self.steps.append({"expect": Inline(contains=self._text(text))})


def _is_worth_expecting(label: str, before: Listing, later: Listing) -> bool:
    rows = [e for e in later.labelled(label) if e.bbox.y > later.layout.status_bar]
    is_legible = sum(map(str.isalnum, label)) > 1 and len(label) <= LONGEST_CHECK
    is_new = not (before.showing(label) or LOADING.match(label))
    return is_legible and is_new and any(e.conf > _SURE_CONF for e in rows)


def simplest_name(
    element: Element, screen: Listing, jpeg: bytes | None, state: dict[str, Any]
) -> dict[str, Any] | None:
    """The first target that finds the element, and only it, on that screen."""
    for way in ways_to_name(element, screen, jpeg):
        with suppress(PhysiclawError, ValueError):
            if Target(**way | state).find(screen, jpeg) == element:
                return way | state
    return None


def ways_to_name(element: Element, screen: Listing, jpeg: bytes | None) -> Iterator[dict[str, Any]]:
    texts = [e for e in screen.elements if len(e.label) > 1 and e is not element]
    at = element.bbox
    texts.sort(key=lambda e: abs(e.bbox.y - at.y) * 4 + abs(e.bbox.x - at.x))
    texts.sort(key=lambda e: not e.bbox.shares_line_with(at))
    if element.state and not element.label:
        state = "off" if element.state == "on" and element.name not in ("radio", "check") else "on"
        yield from ({"switch": each.label, "state": state} for each in texts[:2])
    what = {"label": element.label} if element.label else {"icon": element.name or "any"}
    # An icon in a list belongs to its row, even if no other row has one today.
    is_in_page = screen.layout.title_bar < at.y < screen.layout.bottom_bar
    in_a_row = is_in_page and any(e.bbox.shares_line_with(at) for e in texts)
    if element.label or element.name == "send" or (element.name and not in_a_row):
        yield what
    elif jpeg and not element.name:
        what = {"icon": icon_hash(decode(jpeg, "a kept picture"), element.bbox)}
    yield from (what | {side: each.label} for each in texts[:4] for side in SIDES)
    if what != {"icon": "any"}:
        yield what


class Inline(dict[str, Any]):
    """Written on one line."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(
    Inline, lambda dumper, value: dumper.represent_mapping("tag:yaml.org,2002:map", value, True)
)
