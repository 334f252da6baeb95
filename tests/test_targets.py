"""Which row a target means, when the camera has read some copies of a label less well."""

import pytest

from physiclaw import PhysiclawError
from physiclaw.control.result import Result
from physiclaw.control.targets import Target
from physiclaw.flows.checks import Check
from physiclaw.listing import Box, Element, Listing

SPOILT = ["Remove >", "Remove.", "Rem ove", "Rem0ve", "remove"]


def shop(*buttons):
    """A heading, and then a row for each button."""
    rows = [("Basket", 0.7, 0.1)]
    for number, (name, button) in enumerate(zip(("Tea", "Cake", "Jam"), buttons, strict=False)):
        rows += [(name, 0.1, 0.2 + 0.1 * number), (button, 0.7, 0.2 + 0.1 * number)]
    return Listing.of(Element(0, "text", s, Box(x, y, x + 0.2, y + 0.03), 1) for s, x, y in rows)


def holds(listing, **check):
    return Check(**check).why_not(Result("", listing.elements, None, ""), {}) is None


@pytest.mark.parametrize("spoilt", SPOILT)
@pytest.mark.parametrize("place", [{"below": "Basket"}, {"index": 0}, {"right_of": "Tea"}])
def test_a_misread_copy_keeps_its_place_among_clean_ones(spoilt, place):
    assert Target(label="Remove", **place).find(shop(spoilt, "Remove", "Remove")).label == spoilt


@pytest.mark.parametrize("spoilt", SPOILT)
def test_a_misread_copy_is_counted(spoilt):
    listing = shop("Remove", spoilt, "Remove")
    assert [holds(listing, label="Remove", count=n) for n in (2, 3)] == [False, True]


@pytest.mark.parametrize("other", ["REMOVE", "Remove?", "Remove:", "< Remove", "Removed"])
def test_a_heading_or_a_question_is_no_copy(other):
    listing = shop(other, "Remove", "Remove")
    assert Target(label="Remove", index=0).find(listing).label == "Remove"
    assert holds(listing, label="Remove", count=2)


@pytest.mark.parametrize("place", [{"right_of": "Tea"}, {"inside": [0.5, 0.18, 1, 0.25]}])
def test_a_whole_label_elsewhere_does_not_hide_the_words_in_this_place(place):
    assert holds(shop("Sold out today", "Sold out"), label="Sold out", **place)
    assert not holds(shop("In stock", "Sold out"), label="Sold out", **place)


def test_the_index_that_an_error_suggests_counts_misread_copies_too():
    rows = enumerate(["Remove >", "Remove", "Remove"], 2)
    listing = Listing.of(Element(0, "text", s, Box(0.1, n / 9, 0.3, n / 8.5), 1) for n, s in rows)
    with pytest.raises(PhysiclawError) as error:
        Target(label="Remove").find(listing)
    assert "index 2 for id 2" in error.value.recovery
