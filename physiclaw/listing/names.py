"""What an element can be named, and the labels that stand for those names."""

from __future__ import annotations

from physiclaw.listing.labels import tidy

TOGGLES = ("switch", "checkbox", "radio")
AREAS = ("field", "slider", "picture")
ICONS = (
    "back", "forward", "up", "down", "close", "add", "remove", "check", "search", "menu", "more",
    "edit", "delete", "share", "copy", "settings", "star", "heart", "home", "person", "phone",
    "video", "message", "mail", "camera", "photo", "mic", "send", "cart", "bell", "calendar", "eye",
    "lock", "location", "play", "pause", "refresh", "download", "info", "filter", "scan",
    "backspace", "return", "shift", "globe", "emoji", "bookmark", "help",
)  # fmt: skip
UNREADABLE = "unreadable"
"""A line of writing that OCR cannot read. Its label is empty."""
NAMES = (*ICONS, *TOGGLES, *AREAS, "knob")
_ALSO = {
    "add": "+ plus 添加",
    "remove": "- minus",
    "close": "× ✕ x 关闭",
    "back": "< ‹ ← 返回",
    "forward": "> › →",
    "more": "... ⋯ ⋮ 更多",
    "check": "✓",
    "delete": "trash bin 删除",
    "send": "发送",
    "message": "messages 信息",
    "search": "搜索",
    "share": "分享",
    "mic": "microphone",
    "return": "enter",
}
_MEANT = {word: name for name, words in _ALSO.items() for word in words.split()}


def name_for(label: str) -> str | None:
    """The name of the icon that someone who says this label may mean."""
    word = tidy(label).casefold()
    return word if word in NAMES else _MEANT.get(word)
