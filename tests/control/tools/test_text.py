"""Text goes into the field that was named, and Return follows only text that arrived."""

from string import ascii_letters, digits, punctuation

import pytest

from harness.bare import bare_gate
from harness.listings import TITLE
from harness.screens import Buttons, Form
from physiclaw import PhysiclawError
from physiclaw.control.tools.read_back import read_back
from physiclaw.listing import Box, Element, Listing, Rect
from physiclaw.sim.ios.typing import Field


class Captioned(Buttons):
    """Two fields under captions that take no tap."""

    def __init__(self, ios):
        self.fields = [Field(ios, ""), Field(ios, "")]
        super().__init__(ios)

    def draw(self, canvas):
        for number, (caption, field) in enumerate(
            zip(("Nickname", "Town"), self.fields, strict=True)
        ):
            canvas.text(100, y := 140 + 100 * number, caption)
            field.draw(canvas, Rect(90, y + 18, 330, y + 58))


def sending(ios, **how):
    page = Form(ios, "Sign up", placeholder="Account name", **how)
    page.field.on_return = lambda: page.pressed.append(page.field.text)
    return page


def submit(gate, text):
    typing = {"text": text, "into": {"label": "Account name"}, "submit": True}
    return gate.call("type_text", typing)


@pytest.mark.parametrize("method", ["paste", "keys"])
def test_a_caption_that_leaves_the_caret_in_another_field_gets_nothing_typed(bare, method):
    page = Captioned(bare.ios)
    page.fields[1]._focus = lambda **_: None
    bare.ios.screen.field = page.fields[0]
    page.fields[0].focused = True
    bare.ios.refresh()
    with pytest.raises(PhysiclawError, match="the caret is in another field"):
        bare.call("type_text", {"text": "ludlow", "into": {"label": "Town"}, "method": method})
    bare.call("type_text", {"text": "wren", "into": {"label": "Nickname"}, "method": method})
    assert [field.text for field in page.fields] == ["wren", ""]


@pytest.mark.parametrize(
    ("shown", "says"),
    [
        (lambda text: text[0] + text[2:] + text[1], "mismatch"),
        (lambda text: text[1:], "mismatch"),
        (lambda text: text[:-1], "mismatch"),
        (lambda text: text + "way", "mismatch"),
        (lambda text: "m" + text, "mismatch"),
        (lambda text: "not " + text, "mismatch"),
        (lambda text: "", "mismatch"),
        (lambda text: "7/20", "unverifiable"),
    ],
)
def test_return_is_not_pressed_on_text_that_is_garbled_or_missing(bare, shown, says):
    page = sending(bare.ios, shown=shown)
    result = submit(bare, "marigold lane")
    assert (result.failed, says in result.outcome, page.pressed) == (True, True, [])


@pytest.mark.parametrize("shown", [str, str.title, lambda text: "•" * len(text)])
def test_return_follows_text_that_arrived_or_filled_a_masked_field(bare, shown):
    page = sending(bare.ios, shown=shown)
    assert (submit(bare, "marigold lane").failed, page.pressed) == (False, ["marigold lane"])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("john.doe@mail.com", lambda text: text.replace(".", "", 1)),
        ("Do not send the parcel to the office", lambda text: text[7:]),
        ("Send the parcel at noon, not tonight", lambda text: text[:-8]),
    ],
)
def test_return_is_not_pressed_when_a_sign_or_an_end_is_missing(bare, text, shown):
    page = sending(bare.ios, shown=shown)
    assert (submit(bare, text).failed, page.pressed) == (True, [])


def test_the_same_words_elsewhere_on_the_page_do_not_verify_a_cleared_field(bare):
    page = sending(bare.ios, shown=lambda text: "")
    typing = {"text": "Sign up", "into": {"label": "Account name"}, "clear": True, "submit": True}
    assert (bare.call("type_text", typing).failed, page.pressed) == (True, [])


def test_the_end_of_a_text_that_overflows_its_field_is_enough(bare):
    page, text = sending(bare.ios, shown=lambda text: text[-34:]), "meet me by the old mill " * 3
    assert ("partial" in submit(bare, text.strip()).outcome, len(page.pressed)) == (True, 1)


@pytest.mark.parametrize("text", [punctuation, f"{ascii_letters[20:32]} {digits[:3]}' Ab"])
def test_every_printable_ascii_character_has_a_key(tmp_path, text):
    gate = bare_gate(tmp_path, secrets={"word": text})
    page = Form(gate.ios, "Sign in", shown=lambda text: "•" * min(20, len(text)))
    gate.call("type_text", {"secret": "word", "into": {"label": "Amount"}})
    assert (page.field.text, gate.ios.pastes) == (text, 0)


def test_chinese_that_goes_on_after_the_text_is_a_mismatch(bare):
    page = sending(bare.ios, shown=lambda text: text + "歌单")
    assert ("mismatch" in submit(bare, "周末精选").outcome, page.pressed) == (True, [])


@pytest.mark.parametrize("method", ["paste", "keys"])
def test_old_text_that_was_not_cleared_is_not_excused_by_a_result_that_has_gone(bare, method):
    class Search(Form):
        def draw(self, canvas):
            self.rows = [("emma", 0.5, 0.4)] if self.field.text in ("", "emma") else []
            super().draw(canvas)

    page = Search(bare.ios, shown=lambda text: text if text == "emma" else f"emma{text}")
    page.field.text, page.field.focused = "emma", True
    bare.ios.refresh()
    result = bare.call("type_text", {"text": "ulysses", "clear": True, "method": method})
    assert "mismatch" in result.outcome


def test_text_may_go_on_from_a_line_that_was_read_in_pieces():
    def row(label, left, right):
        return Element(0, "text", label, Box(left, 0.6, right, 0.63), 1)

    before = Listing.of([row("转账(刘", 0.02, 0.3), row("沐", 0.31, 0.36), TITLE])
    after = Listing.of([row("转账(刘沐辰)-200.00", 0.02, 0.8), TITLE])
    assert read_back("辰) -200.00", before, after, Box(0.37, 0.6, 0.38, 0.63)).verdict == "verified"


@pytest.mark.parametrize(("name", "verdict"), [("unreadable", "partial"), (None, "mismatch")])
def test_a_second_line_that_is_cut_off_is_no_mismatch(name, verdict):
    first = Element(0, "text", "我这个月支付宝总支出", Box(0.16, 0.547, 0.56, 0.574), 1)
    second = Element(1, "text" if name else "icon", "", Box(0.16, 0.57, 0.36, 0.592), 1, name=name)
    found = read_back(
        first.label + "还没有算清楚", Listing(()), Listing((first, second)), first.bbox
    )
    assert (found.verdict, found.has_arrived) == (verdict, False)
