"""Results and errors in words for a person at the console, who has no arguments to give."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from physiclaw.control.reporting import gestures_made
from physiclaw.control.tools import PHONE_TOOLS
from physiclaw.errors import PhysiclawError, error_from_json
from physiclaw.journal.entry import JournalEntry
from physiclaw.listing import Diff, Element, quote
from physiclaw.listing.toggles import words_of

_MOST_NAMED = 8
_ADVICE = {
    "target": "Look at the screen, and try again.",
    "typing": "Click the field first, and look at what it holds before you type again.",
    "time": "Look at the screen, and go on from there.",
    "busy": "Try again when it is free.",
    "cancelled": "",
    "approval": "",
    "arguments": "",
}
# The console has a button for each of these commands.
_INSTEAD = {
    "Then run `physiclaw retry`": "Press Retry",
    "Follow Set-up in the console, or run `physiclaw calibrate`": "Calibrate in Set-up",
    "run `physiclaw retry`": "press Retry",
    "run `physiclaw calibrate --check`": "use Check the profile, in Set-up",
    "run `physiclaw calibrate`": "calibrate in Set-up",
    "run `physiclaw stop --clear`": "press Clear the stop",
    "Call unlock_phone first": "Unlock the phone first",
    "Peek,": "Look,",
    "Peek.": "Look.",
    "Peek instead": "Look instead",
    "tapped the place": "tapped the screen",
    "`": "",
}
_QUOTED = re.compile(r'("(?:[^"\\]|\\.)*")')

_TOOL = re.compile(rf"(?<![\w.])({'|'.join([*PHONE_TOOLS, 'double_click'])})\b")
_BOX = re.compile(r" at \[[\d., ]+\]")


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    """Words from the screen always stand in quotes, and are left as they are."""
    parts = _QUOTED.split(text)
    for ours, theirs in _INSTEAD.items():
        for old, new in ((ours, theirs), (_capitalised(ours), _capitalised(theirs))):
            parts[::2] = [part.replace(old, new) for part in parts[::2]]
    parts[::2] = [_BOX.sub("", _TOOL.sub(lambda m: m[0].replace("_", " "), p)) for p in parts[::2]]
    text = "".join(parts)
    return text and _capitalised(text) + ("" if text[-1] in ".?!" else ".")


def for_a_person(error: PhysiclawError) -> PhysiclawError:
    reason = error.reason.removesuffix(gestures_made(error.gestures))
    return error.reworded(sentence(reason), sentence(_ADVICE.get(error.phase, error.recovery)))


def errors_in_words(state: dict[str, Any]) -> dict[str, Any]:
    """With each error in it put into a person's words."""

    def reworded(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(reworded, value))
        return errors_in_words(value) if isinstance(value, dict) else value

    if all(isinstance(state.get(key), str) for key in ("phase", "reason", "recovery")):
        return state | for_a_person(error_from_json(state)).to_json()
    return {key: reworded(each) for key, each in state.items()}


def error_in_words(error: PhysiclawError) -> str:
    told = for_a_person(error)
    return f"{told.reason} {told.recovery}".strip()


def result_in_words(outcome: str, diff: Diff | None, elements: Sequence[Element]) -> str:
    def named(title: str, rows: Sequence[Element]) -> str:
        labels = [quote(e.label) for e in rows if len(e.label) > 1]
        more = f" and {len(labels) - _MOST_NAMED} more" if len(labels) > _MOST_NAMED else ""
        return f"{title}: {', '.join(labels[:_MOST_NAMED])}{more}" if labels else ""

    done = sentence(outcome)
    if not diff:
        return done
    flips = [
        f"{' '.join(e.label for e in words_of(toggle, elements)) or 'It'} is now {toggle.state}."
        for toggle in diff.flipped
    ]
    lines = [
        *(flips or [done]),
        "" if diff.changed else "The screen did not change.",
        f"Scrolled {'down' if diff.scrolled > 0 else 'up'}." if diff.scrolled else "",
        named("Showed for a moment", diff.flashed),
        named("Appeared", diff.appeared),
        named("Went", diff.vanished),
    ]
    return "\n".join(filter(None, lines))


def step_in_words(entry: JournalEntry) -> str:
    if entry.error and not entry.outcome:
        return error_in_words(entry.error)
    if entry.outcome is None:  # version 1 has only the report, and a secret not even that
        return entry.report or "Nothing was kept, as a secret was entered."
    return result_in_words(entry.outcome, entry.diff, entry.after or ())
