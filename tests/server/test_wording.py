"""The console puts our own words more plainly, and never the screen's."""

import pytest

from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.listing import quote
from physiclaw.server.wording import error_in_words, result_in_words, sentence

LABELS = ["Sneak Peek", "Peek, then buy", "a `b`", 'say "Peek."', "tapped the place"]
LABELS += ["run `physiclaw retry`", "x (gestures already made: 2)"]


@pytest.mark.parametrize("label", LABELS)
def test_words_from_the_screen_stay_as_they_are(label):
    said = quote(label)
    assert result_in_words(f"tapped {said}", None, ()) == f"Tapped {said}."
    assert said in error_in_words(TargetError(f"{said} is covered", "Peek."))
    assert said in sentence(f"Since the tap {said} the screen has changed")


def test_a_command_becomes_its_button():
    error = PhysiclawError("camera", "it is gone", "Plug it in. Then run `physiclaw retry`.")
    assert error_in_words(error) == "It is gone. Plug it in. Press Retry."
