"""Whole words, in any letter case and beside any script."""

import pytest

from physiclaw.brain.words import has_phrase


@pytest.mark.parametrize(
    ("text", "phrase", "is_there"),
    [
        ("Buy TEA.", "tea", True),
        ("open Steam", "tea", False),
        ("a café", "caf", False),
        ("买tea吧", "tea", True),
        ("发送hi你好", "你好", True),
        ("set it to 15", "5", False),
        ("at 5pm", "5", True),
    ],
)
def test_a_phrase_is_not_found_inside_a_word_or_a_number(text, phrase, is_there):
    assert has_phrase(text, phrase) == is_there
