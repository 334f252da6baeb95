"""No caller can have a secret typed and then read it."""

from dataclasses import replace

import httpx2
import pytest

from harness.bare import bare_gate
from harness.rigs import served
from harness.screens import Buttons, Form
from physiclaw import PhysiclawError
from physiclaw.cli.platform_choice import phone_platform
from physiclaw.control.gate import Gate
from physiclaw.errors import ApprovalPendingError
from physiclaw.settings import Settings

KEY = "velvet-anchor-71-plum"
TYPING = {"secret": "key", "into": {"label": "Amount"}}


def dots(text):
    return "•" * len(text)


def approved(gate, typing=TYPING):
    with pytest.raises(ApprovalPendingError, match="not seen to mask") as pending:
        gate.call("type_text", typing)
    gate.answer(pending.value.approval, True)
    return gate.call("type_text", typing)


def everything_told(gate):
    looks = gate.call("peek", {"image": True}), gate.call("capture_screen", {})
    assert not any(look.image for look in (*looks, gate.latest))
    journal = (gate.state.folder / "journal.jsonl").read_text()
    return "".join(look.text for look in looks) + journal


@pytest.fixture
def gate(tmp_path):
    return bare_gate(tmp_path, secrets={"key": KEY, "short": "4821"})


def test_a_field_that_shows_its_text_needs_approval_and_is_left_as_it_was(gate):
    page = Form(gate.ios, "Comments")
    with pytest.raises(ApprovalPendingError):
        gate.call("type_text", TYPING)
    assert page.field.text == ""


def test_a_field_that_masks_takes_it_unasked_and_by_keys(gate):
    page, clipboard = Form(gate.ios, "Router", shown=dots), gate.ios.clipboard
    assert "seen to fill" in gate.call("type_text", TYPING).outcome
    assert (page.field.text, gate.ios.clipboard) == (KEY, clipboard)


@pytest.mark.parametrize(("name", "left"), [("key", "vel"), ("key", KEY[:-1]), ("short", "482")])
def test_what_backspace_leaves_of_it_is_hidden_by_its_place(gate, name, left):
    page = Form(gate.ios, "Comments")
    assert "verified" in approved(gate, TYPING | {"secret": name}).outcome
    page.field.text = f"{left}zzzzzzzzzzzz"[: max(len(left), 12)]
    gate.ios.refresh()
    pressed = gate.call("tap", {"below": "Comments"}).text
    assert f'"{left}' not in (everything_told(gate) + pressed).replace("\\", "")


def test_a_short_one_that_was_readable_stays_hidden_on_the_next_page(gate):
    Form(gate.ios, "Comments")
    approved(gate, TYPING | {"secret": "short"})
    Buttons(gate.ios, "Review", "Amount $482")
    assert "$482" not in everything_told(gate)


def test_the_page_after_a_login_is_read_as_any_other(gate):
    Form(gate.ios, "Acme Bank", shown=dots)
    gate.call("type_text", TYPING)
    Buttons(gate.ios, "Acme Bank", ("Wrong password", 0.3, 0.283), ("Plus", 0.5, 0.6))
    assert "(secret)" not in gate.call("peek", {}).text
    gate.clock.sleep(601)
    assert gate.call("peek", {"image": True}).image


def test_a_button_that_comes_beside_the_field_is_not_hidden(gate):
    page = Form(gate.ios, "Router", shown=lambda text: dots(text[:9]))
    gate.call("type_text", TYPING)
    page.rows.append(("Join", 0.92, 0.285))
    gate.ios.refresh()
    assert gate.call("peek", {}).listing.find("Join")


def test_it_stays_hidden_when_another_page_wraps_it(gate):
    Form(gate.ios, "Router", shown=dots)
    gate.call("type_text", TYPING)
    Buttons(gate.ios, "Your key", ("velvet-anchor-71-p", 0.5, 0.4), ("lum", 0.5, 0.427))
    told = everything_told(gate)
    assert ("anchor" in told, "lum" in told, "Your key" in told) == (False, False, True)
    with pytest.raises(PhysiclawError, match="crosses the network"):
        gate.call("screenshot", {})
    Buttons(gate.ios, "Signed in")
    assert gate.call("peek", {"image": True}).image


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("type_text", TYPING | {"method": "paste"}), ("send_to_clipboard", {"text": f"It is {KEY}"})],
)
def test_it_is_never_sent_to_the_clipboard(gate, tool, arguments):
    Form(gate.ios, "Router", shown=dots)
    with pytest.raises(PhysiclawError, match="phase: secret"):
        gate.call(tool, arguments)
    assert (KEY in gate.ios.clipboard, gate.ios.touches) == (False, [])


@pytest.mark.slow
def test_through_the_camera_only_dots_count_as_masking_and_no_preview_is_given(wired):
    ios, rig = wired.twin.ios, wired.rig
    gate = Gate(wired.body, phone_platform(), rig.clock, rig.folder, Settings(), {"key": "a$_B"})
    Form(ios, "Comments")
    with pytest.raises(ApprovalPendingError):
        gate.call("type_text", TYPING)
    page = Form(ios, "Router", shown=dots)
    gate.call("type_text", TYPING)
    assert page.field.text == "a$_B"
    with served(replace(wired, gate=gate)) as url:
        assert "may show a secret" in httpx2.post(f"{url}/api/console/preview", json={}).text
