"""Real screens of Android. What each shows is model-labelled."""

import pytest

from harness.rigs import screen_parser
from physiclaw.listing import Box, Element, Listing
from physiclaw.platforms.android.nav_bar import find_buttons
from physiclaw.platforms.android.platform import Android
from physiclaw.vision.pictures import read_picture

KINDS = {"launcher": "home", "keyboard": "keyboard", "permission": "alert", "number": None}


@pytest.mark.slow
def test_each_system_screen_is_known(shared):
    found, wanted = {}, {}
    for path in shared.glob("screens/android/*.webp"):
        picture = read_picture(path)
        found[path.stem] = Android.recognise(screen_parser().see(picture).listing, picture).screen
        wanted[path.stem] = KINDS[path.stem.split("_")[0]]
    assert len(wanted) >= 8
    assert found == wanted


@pytest.mark.parametrize(
    ("name", "side"), [("yelp_1", "left"), ("shein_1", "right"), ("bitget_1", None)]
)
def test_back_is_found_on_either_side_of_a_bar_and_a_handle_is_no_bar(shared, name, side):
    buttons = find_buttons(read_picture(shared / "screens" / "apps" / f"android_{name}.webp"))
    assert (buttons and ("left" if buttons.back.x < buttons.home.x else "right")) == side


@pytest.mark.parametrize(("in_bar", "kind"), [("more", None), ("down", None), ("search", "home")])
def test_large_buttons_under_an_apps_title_bar_are_no_dock(in_bar, kind):
    buttons = [Element(0, "icon", "", Box(x, 0.84, x + 0.15, 0.91), 1) for x in (0.1, 0.42, 0.75)]
    top = Element(0, "icon", "", Box(0.85, 0.06, 0.95, 0.1), 1, name=in_bar)
    assert Android.recognise(Listing((top, *buttons)), None).screen == kind
