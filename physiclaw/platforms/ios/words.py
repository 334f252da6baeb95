"""The system's words."""

from __future__ import annotations

import re

from physiclaw.listing import Listing

# Through a camera, 贴 and its traditional form look alike.
PASTE, SELECT_ALL = ("Paste", "粘贴", "粘貼", "貼上"), ("Select All", "全选", "全選")
# A prompt's question and one of its buttons, and what the owner should do about it.
_PROMPTS = (
    (
        "would like to paste|粘贴|貼上",  # alert_allow_paste_ios26
        "allow ?paste|允许粘贴|允許貼上",
        "iOS is asking whether to allow pasting. Answer it on the phone, then set Settings > "
        "Apps > (this app) > Paste from Other Apps to Allow.",
    ),
    (
        "^allow .|^允许.|^允許.",
        "always ?allow|始终允许|永遠允許",
        "A Shortcut is asking for permission. Tap Always Allow on the phone.",
    ),
)


def prompt_advice(listing: Listing) -> str | None:
    """What to tell the owner, if iOS asks one of the questions of a first use."""
    labels = [e.label for e in listing.elements if e.label and not e.blocked]
    for question, button, advice in _PROMPTS:
        buttons = [label for label in labels if re.fullmatch(button, label, re.IGNORECASE)]
        rest = [label for label in labels if label not in buttons]
        if buttons and any(re.search(question, t, re.IGNORECASE) for t in (*rest, " ".join(rest))):
            return advice
    return None
