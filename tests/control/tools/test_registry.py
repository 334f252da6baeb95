"""What is said of each tool."""

from physiclaw.control.tools import EVERY_TOOL
from physiclaw.journal.history import LOOKING


def test_a_tool_that_only_looks_is_advertised_as_read_only():
    read_only = {name for name, tool in EVERY_TOOL.items() if tool.spec.effect == "none"}
    assert read_only == {*LOOKING, "screenshot"} - {"capture_screen"}
