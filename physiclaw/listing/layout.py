"""The size of a screen, and the parts of it that belong to the system."""

from __future__ import annotations

from dataclasses import dataclass

from physiclaw.listing.box import Rect

# In points, with the blur of a camera.
_WIDEST_CARET_PT, _TALLEST_CARET_PT = 7.9, 51
# A caret in print of 10 points is this tall. A typed "l" or "1" is as thin, and up to the second.
_SHORTEST_CARET_PT, _TALLEST_LETTER_PT = 10.2, 17.9


@dataclass(frozen=True)
class Layout:
    """Places are in fractions of the screen. As it stands, this is a monitor's."""

    size_pt: tuple[float, float]
    has_pointer: bool = True
    """It is worked with a mouse and a keyboard of its own, and not by touch."""
    status_bar: float = 0
    """Where it ends. Its clock and its battery change by themselves."""
    title_bar: float = 0
    """Where an app's title bar ends."""
    bottom_bar: float = 1
    """Where an app's tab bar or toolbar begins."""
    clear_columns: tuple[float, float] = 0, 1
    """Between these, a stroke meets neither the system's edges nor a floating button."""
    rim: float = 0
    """So much of each side wavers in a camera's picture."""
    speck: tuple[float, float] = 0, 0
    """A change no wider and no taller than this is a camera's noise."""

    def in_points(self, across: float, down: float) -> tuple[float, float]:
        return across * self.size_pt[0], down * self.size_pt[1]

    def is_caret(self, change: Rect, *, may_be_typed: bool = False) -> bool:
        """Whether a change has a caret's shape. After a gesture, it `may_be_typed` instead."""
        width_pt, height_pt = self.in_points(change.width, change.height)
        shortest_pt = _TALLEST_LETTER_PT if may_be_typed else _SHORTEST_CARET_PT
        if self.has_pointer:  # its print is smaller, and no camera blurs it
            width_pt, height_pt = width_pt * _PHONE_PRINT, height_pt * _PHONE_PRINT
        return width_pt < _WIDEST_CARET_PT and shortest_pt < height_pt < _TALLEST_CARET_PT


# A phone's usual print has 17 points, and a desktop's 13.
_PHONE_PRINT = 17 / 13
PHONE = Layout(
    (393, 852), has_pointer=False, status_bar=0.052, title_bar=0.13, bottom_bar=0.88,
    clear_columns=(0.21, 0.79), rim=0.016, speck=(0.007, 0.0035),
)  # fmt: skip
"""An upright phone, give or take a tenth (measured on ios_contacts_list)."""
