"""Every tool, declared once. REST, MCP and the commands are derived from these."""

from physiclaw.control.tools import (  # noqa: F401
    desktop,
    forms,
    gestures,
    lists,
    looking,
    picking,
    reading,
    scrolling,
    sequence,
    sliding,
    system,
    text,
    unlock,
)
from physiclaw.control.tools.interface import Done
from physiclaw.control.tools.registry import DESKTOP_TOOLS, PHONE_TOOLS, Tool, parse

# Where both bodies have a tool, the phone's takes whatever the desktop's does.
EVERY_TOOL = PHONE_TOOLS | {
    name: tool for name, tool in DESKTOP_TOOLS.items() if name not in PHONE_TOOLS
}

__all__ = ["DESKTOP_TOOLS", "EVERY_TOOL", "PHONE_TOOLS", "Done", "Tool", "parse"]
