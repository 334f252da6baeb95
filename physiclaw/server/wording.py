"""Results and errors in words for a person at the console, who has no arguments to give."""

from __future__ import annotations

import re
from collections.abc import Sequence

from physiclaw.journal.history import Entry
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
_INSTEAD = {
    r"(Then r|R)un `physiclaw retry`": "Press Retry",
    r"run `physiclaw calibrate --check`": "use Check the profile, in Set-up",
    r"(Follow Set-up in the console, or )?run `physiclaw calibrate`": "calibrate in Set-up",
    r"run `physiclaw stop --clear`": "press Clear the stop",
    r"Call unlock_phone first": "Unlock the phone first",
    r"Peek": "Look",
    r" \(gestures already made: \d+\)|`": "",
}


def sentence(text: str) -> str:
    for pattern, words in _INSTEAD.items():
        text = re.sub(pattern, words, text, flags=0 if pattern == "Peek" else re.IGNORECASE)
    return text and text[0].upper() + text[1:] + ("" if text[-1] in ".?!" else ".")


def error_in_words(error: dict[str, str]) -> dict[str, str]:
    recovery = _ADVICE.get(error["phase"], error["recovery"])
    return error | {"reason": sentence(error["reason"]), "recovery": sentence(recovery)}


def result_in_words(outcome: str, diff: Diff | None, elements: Sequence[Element]) -> str:
    def named(title: str, rows: Sequence[Element]) -> str:
        labels = [quote(e.label) for e in rows if len(e.label) > 1]
        more = f" and {len(labels) - _MOST_NAMED} more" if len(labels) > _MOST_NAMED else ""
        return f"{title}: {', '.join(labels[:_MOST_NAMED])}{more}" if labels else ""

    done = sentence(outcome.replace("tapped the place", "tapped the screen"))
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


def step_in_words(entry: Entry) -> str:
    if (error := entry.get("error")) and not entry.get("outcome"):
        return "{reason} {recovery}".format(**error_in_words(error)).strip()
    if "outcome" not in entry:  # version 1 has only the report, and a secret not even that
        return str(entry.get("report", "Nothing was kept, as a secret was entered."))
    diff = Diff.from_json(entry["diff"]) if "diff" in entry else None
    return result_in_words(
        entry["outcome"], diff, [*map(Element.from_json, entry.get("after", ()))]
    )
