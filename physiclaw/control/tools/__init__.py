"""Every tool, declared once. REST, MCP and the commands are derived from these."""

from physiclaw.control.tools import (  # noqa: F401
    desktop,
    gestures,
    looking,
    picking,
    reading,
    scrolling,
    sequence,
    system,
    text,
    unlock,
)
from physiclaw.control.tools.registry import DESKTOP, TOOLS, Done, Tool, parse

# Where both bodies have a tool, the phone's takes whatever the desktop's does.
EVERY_TOOL = TOOLS | {name: tool for name, tool in DESKTOP.items() if name not in TOOLS}

__all__ = ["DESKTOP", "EVERY_TOOL", "TOOLS", "Done", "Tool", "parse"]
