"""A list passes under an app's bars, and its rows can be read through them."""

from __future__ import annotations

from physiclaw.listing import MIDDLE, Box, Listing

# Of the screen: rows of one list begin this near each other, are no further apart than the second,
# and keep their pitch to within the third.
_IN_LINE, _WIDEST_PITCH, _SAME_PITCH = 0.012, 0.1, 0.006
_FEWEST_ROWS = 3


def continues_list(box: Box, listing: Listing) -> bool:
    """Whether the words on its line carry on a column that runs through the screen's middle."""
    texts = [e.bbox for e in listing.elements if len(e.label) > 1 and e.blocked != "covered"]
    for row in filter(box.shares_line_with, texts):
        inwards = (t for t in texts if abs(t.left - row.left) < _IN_LINE and t != row)
        gaps = sorted(
            gap for t in inwards if (gap := (row.y - t.y) * (1 if row.y > MIDDLE else -1)) > 0
        )
        if len(gaps) < _FEWEST_ROWS or gaps[0] > _WIDEST_PITCH:
            continue
        # A title starts where the rows do, but does not keep their pitch.
        if row.y > MIDDLE or any(
            abs(gaps[n + 1] - gaps[n] - gaps[0]) < _SAME_PITCH for n in (0, 1)
        ):
            return True
    return False


def may_be_under_bar(box: Box, listing: Listing) -> bool:
    """A row of the list, at an end of the screen where something else stands too."""
    top, bottom = listing.layout.title_bar, listing.layout.bottom_bar
    if listing.screen or top < box.y < bottom or not continues_list(box, listing):
        return False
    places = [e.bbox for e in listing.below_status_bar]
    middle = [each for each in places if top < each.y < bottom]

    def is_of_list(other: Box) -> bool:
        return any(
            min(abs(other.left - m.left), abs(other.right - m.right)) < _IN_LINE for m in middle
        )

    ends = (each for each in places if each not in middle and (each.y > MIDDLE) == (box.y > MIDDLE))
    return is_of_list(box) and not all(map(is_of_list, ends))
