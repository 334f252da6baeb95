"""What an app is called, in English and in Chinese."""

from __future__ import annotations

from physiclaw.listing.labels import tidy

# A system's own apps are named in the phone's language.
_APPS = (
    "Messages 信息 訊息 短信", "Settings 设置 設定", "Notes 备忘录 備忘錄 笔记 便签",
    "Weather 天气 天氣", "Phone 电话 電話", "Mail 邮件 郵件", "Photos Gallery 照片 相册",
    "Camera 相机 相機", "Maps 地图 地圖", "Calendar 日历 行事曆", "Clock 时钟 時鐘",
    "Contacts 通讯录 聯絡人", "Reminders 提醒事项 提醒事項", "Wallet 钱包 錢包", "Files 文件 檔案",
    "Music 音乐 音樂", "Calculator 计算器 計算機", "Shortcuts 快捷指令 捷徑", "Safari Safari浏览器",
    "WeChat 微信", "Alipay 支付宝", "Browser 浏览器",
)  # fmt: skip


def app_names(name: str) -> list[str]:
    """`name`, and what the same app is called in the other languages."""
    wanted = tidy(name).casefold()
    return [name, *next((a.split() for a in _APPS if wanted in a.casefold().split()), ())]
