"""Calls that do several things, and replies that leave out what the caller has."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.bare import bare_gate
from harness.listings import text
from harness.screens import Buttons, Form
from physiclaw import Box, Element, Listing, PhysiclawError
from physiclaw.control.tools import PHONE_TOOLS
from physiclaw.flows.recorder import succeeded
from physiclaw.journal.history import RunHistory
from physiclaw.listing import Rect
from physiclaw.listing.long_page import LongPage
from physiclaw.listing.wording import HEADER
from physiclaw.policy.approvals import with_approval
from physiclaw.sim.ios.typing import Field


def steps(*pairs):
    return {"actions": [{"tool_name": tool, "arg": arg} for tool, arg in pairs]}


def test_a_sequence_opens_scrolls_types_waits_and_goes_back(bare):
    result = bare.call(
        "sequence",
        steps(
            ("open_app", "Notes"),
            ("scroll_to", "Note 30"),
            ("tap", "Note 30"),
            ("type_text", {"text": " and milk", "into": "Note 30"}),
            ("wait_for", {"contains": "milk"}),
            ("go_back", {}),
        ),
    )
    assert (result.failed, bare.ios.screen.title) == (False, "Notes")
    assert "4 type_text ok — typed 9 characters: verified" in result.outcome


def test_a_sequence_stops_after_a_step_with_no_effect_unless_the_next_waits(bare):
    page = Buttons(bare.ios, "Save", "Leave")
    result = bare.call("sequence", steps(("tap", "Save"), ("tap", "Leave")))
    assert (result.failed, page.pressed) == (True, ["Save"])
    assert "step 1 had no visible effect" in result.text
    bare.call("sequence", steps(("tap", "Save"), ("wait_for", "Leave"), ("tap", "Leave")))
    assert page.pressed == ["Save", "Save", "Leave"]


@pytest.mark.parametrize("tool", ["type_text", "fill"])
@pytest.mark.parametrize(("sign", "pressed"), [("_", ["Rename"]), (",", [])])
def test_a_sequence_presses_nothing_after_text_that_may_be_wrong(bare, tool, sign, pressed):
    page = Form(bare.ios, "Rename", placeholder="Name", shown=lambda text: text.replace("_", sign))
    typing = {"text": "evidence_2.txt", "into": "Name"}
    first = (tool, typing if tool == "type_text" else {"fields": [typing]})
    result = bare.call("sequence", steps(first, ("tap", "Rename")))
    assert (page.pressed, result.failed) == (pressed, not pressed)
    assert pressed or result.data == {"steps_done": 1}


def test_a_caller_in_a_hurry_is_told_which_step_comes_next(bare):
    Buttons(bare.ios, "Save")
    slow = steps(*[("wait_for", {"screen": "still"})] * 20)
    assert not bare.call("sequence", slow).failed
    began, result = bare.clock.now(), bare.call("sequence", slow, is_hurried=True)
    assert ("FAIL (the call ran out of time" in result.text, bare.clock.now() - began < 45) == (
        True,
        True,
    )


def test_a_page_that_comes_late_is_the_one_that_is_listed(bare):
    page = Buttons(bare.ios, "Save")
    page.touched = lambda *_: bare.ios.after(1.9, lambda: page.rows.append(("Saved", 0.2, 0.6)))
    assert bare.call("tap", {"label": "Save"}).listing.find_all("Saved")


def test_wait_for_a_change_and_for_stillness(bare):
    page = Buttons(bare.ios, "Save")
    bare.call("peek", {})
    with pytest.raises(PhysiclawError, match="did not change in 2 s"):
        bare.call("wait_for", {"screen": "changed", "timeout_s": 2})
    for n in range(5):
        bare.ios.after(2 + 0.8 * n, lambda n=n: page.rows.append((f"Row {n}", 0.2, 0.5 + n / 20)))
    assert bare.call("wait_for", {"screen": "changed"}).listing.find_all("Row 0")
    assert bare.call("wait_for", {"screen": "still"}).listing.find_all("Row 4")


def test_a_refusal_has_the_listing_and_an_unchanged_screen_is_not_printed_again(bare):
    page = Buttons(bare.ios, "Save", "Wi-Fi")
    with pytest.raises(PhysiclawError, match=r'"Wi-Fi" shows, but no switch') as refused:
        bare.call("tap", {"switch": "Wi-Fi", "state": "on"})
    (save,) = (e["id"] for e in refused.value.listing["elements"] if e["label"] == "Save")
    result = bare.call("tap", {"id": save})
    assert (page.pressed, HEADER in result.text, len(result.elements) > 1) == (
        ["Save"],
        False,
        True,
    )
    assert HEADER in bare.call("peek", {}).text


def test_an_id_is_not_taken_from_a_listing_that_read_text_left_out(bare):
    page = Buttons(bare.ios, "Save", "Leave")
    old = bare.call("peek", {}).listing.find("Save").id
    bare.ios.after(0, lambda: page.rows.append(("Share", 0.5, 0.15)))
    assert HEADER not in bare.call("read_text", {}).text
    with pytest.raises(PhysiclawError, match="has changed since id"):
        bare.call("tap", {"id": old})
    assert page.pressed == []


def test_a_sure_reading_that_differs_is_a_change_though_the_pixels_seem_the_same():
    class NoChange:
        def changes_since(self, _):
            return []

    def showing(label):
        return Listing(
            (Element(0, "text", label, Box(0.2, 0.3, 0.3, 0.32), 1),), _pixels=NoChange()
        )

    assert showing("27%").diff(showing("21%")).changed
    assert not showing("Wi-Fi").diff(showing("Wi-FI")).changed


def test_a_list_is_read_once_in_order_with_the_rows_that_repeat(bare):
    bare.ios.notes = [f"Tea {n // 3}" for n in range(40)]
    bare.call("open_app", {"name": "Notes"})
    data = bare.call("read_list", {}).data
    assert [json.loads(line) for line in data["lines"] if "Tea" in line] == bare.ios.notes
    assert data["complete"]


def test_a_list_that_is_cut_short_says_so(bare):
    bare.call("open_app", {"name": "Notes"})
    result = bare.call("read_list", {"limit": 16})
    assert (result.data["complete"], "There may be more" in result.text) == (False, True)


@given(st.lists(st.sampled_from("ABCDEFGH"), min_size=20, max_size=50), st.floats(0.2, 0.45))
def test_looks_are_pieced_together_between_fixed_bars(names, stroke):
    def look(scrolled):
        rows = [(f"Row {name}", 0.15 + 0.06 * n - scrolled) for n, name in enumerate(names)]
        inside = [text(label, y) for label, y in rows if 0.12 < y < 0.88]
        return Listing.of([text("Title", 0.07), *inside, text("Tab", 0.93)])

    page, scrolled = LongPage(look(0)), 0
    while 0.15 + 0.06 * len(names) - scrolled > 0.88:
        scrolled += stroke - 0.012
        assert page.add(look(scrolled), stroke)
    assert page.lines() == [f'"Row {name}"' for name in names]


def test_a_page_that_stops_short_at_its_end_repeats_no_rows():
    rows = [each for month in range(8) for each in (f"{month}", "Spent", "Earned", "Transfer")]

    def look(scrolled):
        placed = ((label, 0.15 + 0.03 * n - scrolled) for n, label in enumerate(rows))
        return Listing.of(text(label, y) for label, y in placed if 0.12 < y < 0.97)

    page = LongPage(look(0))
    assert page.add(look(0.12), 0.48)
    assert page.lines() == [f'"{label}"' for label in rows]


def test_badges_that_repeat_do_not_make_a_page_that_stayed_put_seem_to_have_moved():
    def inbox(scrolled):
        rows = [(f"A message from sender {n}", 0.2 + 0.12 * n - scrolled) for n in range(6)]
        return Listing.of(e for label, y in rows for e in (text(label, y), text("1", y, 0.65)))

    page = LongPage(inbox(0))
    assert (page.add(inbox(0.006), 0.49), page.has_stayed(inbox(0.006))) == (False, True)
    assert page.lines() == [f'"A message from sender {n}" "1"' for n in range(6)]
    assert (page.has_stayed(inbox(0.12)), page.add(inbox(0.12), 0.15)) == (False, True)


class Rows(Buttons):
    """Each caption begins a row, whose field has no outline. The second one masks its text."""

    def __init__(self, ios):
        self.fields = {name: Field(ios, "") for name in ("Nickname", "Passphrase", "Town")}
        self.field = None
        super().__init__(ios)

    def draw(self, canvas):
        if new := [
            each for each in self.fields.values() if each.focused and each is not self.field
        ]:
            for each in self.fields.values():
                each.focused = each is new[0]
            self.field = new[0]
        rows = enumerate(self.fields.items())
        for number, (caption, field) in sorted(rows, key=lambda row: row[1][1].focused):
            canvas.text(16, y := 160 + 80 * number, caption)
            typed, field.text = field.text, "•" * len(field.text) if number == 1 else field.text
            field.draw(canvas, Rect(140, y - 20, 380, y + 20))
            field.text = typed


class LastField(Buttons):
    """At first its caption shows at the very bottom, and the field does not."""

    def __init__(self, ios):
        self.field, self.scrolled = Field(ios, ""), 0
        super().__init__(ios)

    def scroll(self, points):
        self.scrolled, before = min(500, max(0, self.scrolled + points)), self.scrolled
        return self.scrolled - before

    def draw(self, canvas):
        y = canvas.height - 18 - max(self.scrolled, 500 * self.field.focused)
        for number, caption in enumerate(("Landmark", "Doorbell", "Country", "Region", "Town")):
            canvas.text(16, y - 100 * number, caption)
        if self.scrolled:
            self.field.draw(canvas, Rect(16, y + 14, 380, y + 54))


def test_a_caption_at_the_very_bottom_is_scrolled_up_until_its_field_shows(bare):
    page = LastField(bare.ios)
    result = bare.call("fill", {"fields": [{"into": "Landmark", "text": "Old oak"}]})
    assert (result.failed, page.field.text) == (False, "Old oak")


def test_a_form_is_filled_by_its_captions_and_its_secret_is_kept_nowhere(tmp_path):
    gate = bare_gate(tmp_path, secrets={"word": "swordfish"})
    page = Rows(gate.ios)
    page.fields["Town"].text = "Leek"
    gate.ios.refresh()
    fields = [
        {"into": "Nickname", "text": "Wren"},
        {"into": "Passphrase", "text": "swordfish"},
        {"into": "Town", "text": "Ludlow"},
    ]
    result = gate.call("fill", {"fields": fields})
    assert [each.text for each in page.fields.values()] == ["Wren", "swordfish", "Ludlow"], (
        result.text
    )
    assert (result.failed, result.outcome.count(": verified")) == (False, 2)
    assert gate.ios.clipboard == "Ludlow"
    assert "swordfish" not in result.text + (tmp_path / "journal.jsonl").read_text()
    recorded = succeeded(RunHistory(tmp_path).runs()[-1].steps())
    assert [step.arguments.get("secret") for step in recorded if step.tool == "type_text"] == [
        None,
        "word",
        None,
    ]


def test_a_field_that_takes_no_paste_is_typed_by_keys(bare):
    page = Rows(bare.ios)
    page.fields["Town"]._paste = lambda: setattr(page.fields["Town"], "_menu", False)
    result = bare.call("type_text", {"text": "Leek", "into": "Town"})
    assert (page.fields["Town"].text, "verified" in result.outcome) == ("Leek", True)


def test_text_whose_return_had_to_be_approved_is_not_typed_twice(bare):
    page = Form(bare.ios, ("Pay $20.00", 0.5, 0.5))
    page.field.on_return = lambda: page.pressed.append(page.field.text)
    typing = {"text": "abc", "into": "Amount", "submit": True}
    with_approval(lambda: bare.call("type_text", typing), lambda it: bare.answer(it.approval, True))
    assert page.pressed == ["abc"]


def test_a_swipe_with_no_room_starts_where_it_has_and_one_cut_short_says_so(bare):
    Buttons(bare.ios, ("Milk", 0.1, 0.2))
    assert "from x 0.30" in bare.call("swipe", {"label": "Milk", "direction": "left"}).outcome
    assert [round(each, 2) for each in bare.ios.touches[0]] == [0.3, 0.2]
    assert "by only 0.20" in bare.call("swipe", {"label": "Milk", "direction": "up"}).outcome


def test_assistive_touch_is_dragged_off_a_target_that_cannot_be_scrolled_clear(bare):
    page = Buttons(bare.ios, ("Kate", bare.phone.button.x, bare.phone.button.y))
    assert "dragged aside" in bare.call("tap", {"label": "Kate"}).text
    assert page.pressed == ["Kate"]


def test_the_schemas_are_short_and_plain():
    specs = [tool.spec for tool in PHONE_TOOLS.values()]
    sent = json.dumps([(each.name, each.description, each.schema) for each in specs])
    assert len(sent) < 12_000
    assert not [word for word in ("$ref", '"null"', "exclusive", "maxLength") if word in sent]


@pytest.mark.parametrize(
    "arguments",
    [{"id": "0"}, {"bbox": "[0.4, 0.19, 0.6, 0.21]"}, {"label": "3", "index": "0"}],
)
def test_json_that_a_client_sends_as_a_string_is_taken(bare, arguments):
    page = Buttons(bare.ios, ("3", 0.5, 0.2))
    bare.call("peek", {})
    bare.call("tap", arguments)
    bare.call("sequence", {"actions": json.dumps(steps(("tap", json.dumps(arguments)))["actions"])})
    assert page.pressed == ["3", "3"]


def test_a_note_that_every_step_earns_is_given_once(bare):
    page = Form(bare.ios, "Rename", placeholder="Name")
    page.field._paste = page.field._focus  # the menu closes, and nothing comes
    typing = steps(("type_text", {"text": "tea", "into": "Name"}), ("type_text", "pot"))
    result = bare.call("sequence", typing)
    assert page.field.text == "teapot"
    assert sum("took no paste" in note for note in result.notes) == 1
