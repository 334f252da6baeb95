"""The system's words on a phone that is set to Chinese."""

WORDS = {
    "Settings": "设置", "Messages": "信息", "Notes": "备忘录", "Weather": "天气", "Back": "返回",
    "Search": "搜索", "Top Hit": "最佳搜索结果", "Suggestions": "建议", "iMessage": "iMessage信息",
    "Delivered": "已送达", "Paste": "粘贴", "Select All": "全选", "Done": "完成",
    "Tuesday, March 9": "3月9日星期二", "Tue Mar 9": "3月9日周二",
    "Swipe up to open": "向上轻扫来打开",
    "Enter Passcode": "输入密码", "Emergency": "紧急情况", "Cancel": "取消",
    '"Messages" would like to': "“信息”想从", 'paste from "Shortcuts"': "“快捷指令”粘贴",
    "Allow Paste": "允许粘贴", "Don't Allow Paste": "不允许粘贴",
    'Allow "physiclaw" to': "允许“physiclaw”", "connect to this computer?": "连接这台电脑吗？",
    "Always Allow": "始终允许", "Allow Once": "允许一次", "Don't Allow": "不允许",
}  # fmt: skip
