"""Which row a target means, when the camera has read some copies of a label less well."""

import pytest

from physiclaw import PhysiclawError
from physiclaw.control.result import Result
from physiclaw.control.targets import Target
from physiclaw.flows.checks import Check
from physiclaw.listing import Box, Element, Listing

SPOILT = ["Remove >", "Rem ove", "Rem0ve"]


def shop(*buttons):
    """A heading, and then a row for each button."""
    rows = [("Basket", 0.7, 0.1)]
    for number, (name, button) in enumerate(zip(("Tea", "Cake", "Jam"), buttons, strict=False)):
        rows += [(name, 0.1, 0.2 + 0.1 * number), (button, 0.7, 0.2 + 0.1 * number)]
    return Listing.of(Element(0, "text", s, Box(x, y, x + 0.2, y + 0.03), 1) for s, x, y in rows)


def holds(listing, **check):
    return Check(**check).why_not(Result("", listing.elements, None, ""), {}) is None


@pytest.mark.parametrize("spoilt", SPOILT)
@pytest.mark.parametrize("place", [{"below": "Basket"}, {"index": 0}])
def test_a_clean_copy_is_not_pressed_in_place_of_a_misread_one(spoilt, place):
    with pytest.raises(PhysiclawError, match="2 elements match"):
        Target(label="Remove", **place).find(shop(spoilt, "Remove", "Remove"))
    assert Target(label="Remove", **place).find(shop("Remove", spoilt, "Remove")).id == 2


@pytest.mark.parametrize("spoilt", SPOILT)
def test_a_misread_copy_is_found_in_its_row_and_counted(spoilt):
    listing = shop("Remove", spoilt, "Remove")
    assert Target(label="Remove", right_of="Cake").find(listing).label == spoilt
    assert [holds(listing, label="Remove", count=n) for n in (2, 3)] == [False, True]
    assert holds(listing, label="remove", count=3)
    assert holds(listing, label="Remove", inside=[0.5, 0.28, 1, 0.35])


@pytest.mark.parametrize(
    ("label", "other"),
    [
        *(("Remove", each) for each in ("REMOVE", "remove", "Remove?", "Remove.", "< Remove")),
        ("Jose", "José"),
        ("王士", "王土"),
        ("Coop", "Co-op"),
        ("Paid", "To be paid"),
    ],
)
def test_another_name_a_heading_or_a_sentence_is_no_copy(label, other):
    listing = shop(other, label, label)
    assert Target(label=label, index=0).find(listing).label == label
    assert holds(listing, label=label, count=2)
    assert not holds(listing, label=label, right_of="Tea")


def test_an_error_suggests_no_index_that_a_misread_copy_puts_in_doubt():
    rows = enumerate(["Remove", "Remove >", "Remove"], 2)
    listing = Listing.of(Element(0, "text", s, Box(0.1, n / 9, 0.3, n / 8.5), 1) for n, s in rows)
    with pytest.raises(PhysiclawError) as error:
        Target(label="Remove").find(listing)
    assert "for id 0" in error.value.recovery
    assert "index 1" not in error.value.recovery
