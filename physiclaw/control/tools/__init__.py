"""Every tool, declared once. REST, MCP and the commands are derived from these."""

from physiclaw.control.tools import gestures, looking, sequence, system, text, unlock  # noqa: F401
from physiclaw.control.tools.registry import TOOLS, Tool, parse

EVERY_TOOL = TOOLS

__all__ = ["EVERY_TOOL", "TOOLS", "Tool", "parse"]
