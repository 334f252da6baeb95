"""Words under AssistiveTouch are still there."""

import pytest

from harness.screens import Buttons
from physiclaw import PhysiclawError


@pytest.mark.slow
def test_a_copy_of_a_label_that_the_button_lies_over_is_not_taken_for_the_only_one(wired):
    ios, call = wired.twin.ios, wired.gate.call
    x, y = wired.body.shortcuts.button.x, wired.body.shortcuts.button.y
    for label, after_shortcut in (("C", False), ("7", False), ("Add", True)):
        page = Buttons(ios, "Contacts", (label, x, y), (label, 0.7, 0.7))
        wired.twin.clock.sleep(1)
        if after_shortcut:
            call("send_to_clipboard", {"text": "tea"})
        with pytest.raises(PhysiclawError, match=r"2 elements match|under AssistiveTouch"):
            call("tap", {"label": label})
        assert page.pressed == []
