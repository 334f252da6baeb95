"""What the product asks of a system. Implement these, and name it in `cli/platform_choice.py`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from physiclaw.gestures import Aim, Press, Swipe
from physiclaw.listing import Diff, Element, Listing, Rect, ScreenPoint
from physiclaw.platforms.keyboard import Keyboard

if TYPE_CHECKING:  # these load OpenCV, which is slow
    from physiclaw.platforms.chats.apps import ChatApp
    from physiclaw.platforms.pixels import Pixels


class Platform(Protocol):
    """Any system that can be driven."""

    def keyboard(self, listing: Listing) -> Keyboard | None:
        """The system's keyboard, if it shows. This is the one rule for that."""

    def keypad(self, listing: Listing) -> dict[str, Element]:
        """The keys of a pad of digits that has to be pressed to type. Empty if none shows."""

    def takes_keys(self, listing: Listing) -> bool:
        """Whether something could be typed now."""


class FloatingButton(NamedTuple):
    """The system's button that runs the Shortcuts."""

    name: str
    radius_pt: float
    from_edge_pt: float
    """From the side that it snaps to, to its middle."""
    height_on_page: float
    """Where calibration has it put, as a fraction of the page."""
    opaque_s: float
    """After a press it hides what is under it for this long."""
    find: Callable[[Pixels, ScreenPoint], ScreenPoint | None]
    """In a picture of the screen, given where it is expected."""
    how_to_show: str


class EditMenu(NamedTuple):
    """What a long press in a field brings up, in each language."""

    paste: tuple[str, ...]
    select_all: tuple[str, ...]
    reach: float
    """Of the screen's height: it stands within this of its field."""


class Navigator(Protocol):
    """What a platform is given to get about with. Each gesture passes the gate."""

    @property
    def seen(self) -> Listing:
        """The latest look."""

    @property
    def aspect(self) -> float:
        """The screen's height over its width."""

    def look(self) -> Listing: ...

    def picture(self) -> Pixels:
        """Of the latest look."""

    def is_dark(self) -> bool: ...

    def wait_until(self, wanted: Callable[[Listing], object], seconds: float) -> bool: ...

    def make(self, motion: Press | Swipe) -> Diff:
        """One of the system's gestures."""

    def press(self, element: Element) -> Diff: ...

    def in_reach(self, aim: Aim) -> Aim | None:
        """`aim`, or the part of it that the floating button leaves clear."""

    def search_for(self, words: str) -> None:
        """Put them into the search field that has the caret."""


@runtime_checkable
class PhonePlatform(Platform, Protocol):
    """A system that is seen through a camera, and touched.

    A system gesture is chosen by recognising the screen, and checked by recognising the next one.
    """

    @property
    def button(self) -> FloatingButton | None:
        """None on a system that has no Shortcuts."""

    @property
    def edit_menu(self) -> EditMenu: ...

    @property
    def landmark(self) -> Rect | None:
        """A place where the system always draws the same thing."""

    def recognise(self, listing: Listing, picture: Pixels, button: Rect | None = None) -> Listing:
        """`listing` with its `screen`, and with the rows that only this system can explain."""

    def shows_status_bar(self, listing: Listing) -> bool:
        """Its clock, as it shows over an app or the home screen and never on a locked phone."""

    def prompt_advice(self, listing: Listing) -> str | None:
        """What to tell the owner, if the system asks one of the questions of a first use."""

    def keyboard_closer(self, listing: Listing, picture: Pixels) -> Element | Press | Swipe | None:
        """A button, or a gesture of the system's, that puts the keys away."""

    def passcode_keys(self, listing: Listing) -> dict[str, ScreenPoint]:
        """All ten keys of the lock screen's pad, or none. One that confirms them is "Enter"."""

    def app_in(self, listing: Listing, name: str) -> Element | None:
        """An app's name or icon, on the home screen or among the results of a search."""

    def chat_app(self, name: str, margin: float) -> ChatApp:
        """How that app lays out a thread. In an unknown one, bubbles begin within `margin`."""

    def go_home(self, phone: Navigator) -> None: ...

    def go_back(self, phone: Navigator) -> None: ...

    def close_app(self, phone: Navigator) -> bool:
        """And go home. False if no app was in front."""

    def find_app(self, phone: Navigator, name: str) -> Aim:
        """From the home screen, bring an app's icon into view."""

    def bring_up_pad(self, phone: Navigator) -> bool:
        """Wake the phone. True only if a pad then shows that is sure to be the lock screen's."""
