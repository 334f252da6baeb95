"""The system's words."""

from __future__ import annotations

import re

from physiclaw.listing import Listing
from physiclaw.listing.labels import tidy

# Through a camera, 贴 and its traditional form look alike.
PASTE, SELECT_ALL = ("Paste", "粘贴", "粘貼", "貼上"), ("Select All", "全选", "全選")
# Apple's own apps are named in the phone's language. Spotlight finds them by either name.
_APPS = (
    "Messages 信息 訊息", "Settings 设置 設定", "Notes 备忘录 備忘錄", "Weather 天气 天氣",
    "Phone 电话 電話", "Mail 邮件 郵件", "Photos 照片", "Camera 相机 相機", "Maps 地图 地圖",
    "Calendar 日历 行事曆", "Clock 时钟 時鐘", "Contacts 通讯录 聯絡人",
    "Reminders 提醒事项 提醒事項",
    "Wallet 钱包 錢包", "Files 文件 檔案", "Music 音乐 音樂", "Calculator 计算器 計算機",
    "Shortcuts 快捷指令 捷徑", "Safari Safari浏览器", "WeChat 微信",
)  # fmt: skip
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


def app_names(name: str) -> list[str]:
    """`name`, and what the same app is called in the other languages."""
    wanted = tidy(name).casefold()
    return [name, *next((a.split() for a in _APPS if wanted in a.casefold().split()), ())]


def prompt_advice(listing: Listing) -> str | None:
    """What to tell the owner, if iOS asks one of the questions of a first use."""
    labels = [e.label for e in listing.elements if e.label and not e.blocked]
    for question, button, advice in _PROMPTS:
        buttons = [label for label in labels if re.fullmatch(button, label, re.IGNORECASE)]
        rest = [label for label in labels if label not in buttons]
        if buttons and any(re.search(question, t, re.IGNORECASE) for t in (*rest, " ".join(rest))):
            return advice
    return None
