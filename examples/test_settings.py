"""With `physiclaw serve --sim` running: pytest examples/test_settings.py"""


def test_general_shows_the_version(phone):
    phone.open_app("Settings")
    listing = phone.tap("General").listing
    phone.go_back()
    assert listing.find("18.2").bbox.shares_line_with(listing.find("Version").bbox)


def test_switch_flips_and_flips_back(phone):
    before = phone.open_app("Settings").listing.switch_beside("Wi-Fi")
    after = phone.tap(before).listing.switch_beside("Wi-Fi")
    phone.tap(after)
    assert {before.state, after.state} == {"on", "off"}
