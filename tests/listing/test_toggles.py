"""Which words belong to a switch."""

from dataclasses import replace

from harness.listings import lines
from physiclaw import Box, Element
from physiclaw.listing.toggles import words_of


def test_a_switch_beside_a_subtitle_is_named_by_the_title_above_it():
    before = lines("Wi-Fi", top=255)
    cell = lines("Autoplay", "Plays the next video", "when one ends", top=300)
    switch = Element(0, "icon", "", Box(0.82, 0.365, 0.95, 0.39), 0.9, "on", "switch")
    other = replace(switch, bbox=Box(0.82, 0.285, 0.95, 0.31))
    rows = [*before, *cell, switch, other]
    assert [words_of(each, rows)[0].label for each in (switch, other)] == ["Autoplay", "Wi-Fi"]
