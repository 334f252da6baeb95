"""A keyboard with Gboard's layers, a small autocorrect and pinyin."""

import re
from collections.abc import Callable
from functools import cache, partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import Action, Canvas
from physiclaw.sim.ios.chinese import WORDS
from physiclaw.sim.ios.keyboard import BACKSPACE, KEYBOARD_PT, RETURN, SHIFT, Keyboard
from physiclaw.sim.spec import Software

# Each layer's three rows, and the keys on either side of its space bar.
_LAYERS = {
    "letters": ("qwertyuiop", "asdfghjkl", "zxcvbnm", ",."),
    "?123": ("1234567890", "@#$_&-+()/", "*\"':;!?", ",."),
    "=\\<": ("~`|•√π÷×§Δ", "£¢€¥^°={}\\", "%©®※☆[]", "<>"),
}
_CORRECTIONS = {"teh": "the", "im": "I'm", "dont": "don't"}
_CANDIDATE_PT = 60


@cache
def _dictionary() -> dict[str, list[str]]:
    """The system's own words, and then the 3,755 common characters, by their pinyin."""
    from pypinyin import lazy_pinyin  # its tables are slow to load

    rows = (bytes([row, cell]) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF))
    words = re.findall("[一-鿿]{2}", " ".join(["你好", *WORDS.values()]))
    found: dict[str, list[str]] = {}
    for word in dict.fromkeys([*words, *(each.decode("gb2312", "ignore") for each in rows)]):
        found.setdefault("".join(lazy_pinyin(word)), []).append(word)
    return found


class AndroidKeyboard(Keyboard):
    def __init__(self, software: Software, press: Callable[[str], object]) -> None:
        super().__init__(software, press)
        self._is_pinyin, self._word, self._first = software.language == "zh", "", 0
        """The word is being typed, or spelt. The first is the leftmost candidate's number."""

    def _type(self, key: str) -> None:
        word, self._first = self._word, 0
        is_letter = key.isalpha() and len(key) == 1
        self._word = word + key if is_letter else word[:-1] if key == "Backspace" else ""
        if self._is_pinyin and (is_letter or (word and key == "Backspace")):
            return
        if key == " " and word in _CORRECTIONS:
            for each in (*["Backspace"] * len(word), *_CORRECTIONS[word]):
                self._press(each)
        self.shifted = False
        self._press(key)

    def _choose(self, word: str) -> None:
        self._word = ""
        for character in word:
            self._press(character)

    def _change_language(self) -> None:
        self._is_pinyin, self._word = not self._is_pinyin, ""

    def _slide(self, points: float) -> None:
        self._first = max(0, self._first - round(points / _CANDIDATE_PT))

    def _draw_candidates(self, canvas: Canvas, strip: Rect) -> None:
        canvas.slides.append((strip, self._slide))
        for number, word in enumerate(_dictionary().get(self._word, [])[self._first :][:6]):
            x = _CANDIDATE_PT * (number + 0.5)
            canvas.text(x, strip.y, word, 19, at="m", typed=True)
            canvas.touchable(
                Rect(x - 28, strip.top, x + 28, strip.bottom), partial(self._choose, word)
            )

    def draw(self, canvas: Canvas) -> None:
        top = canvas.keyboard_top = canvas.height - KEYBOARD_PT
        pitch, middle, on_letters = canvas.width / 10, canvas.width / 2, self._layer == "letters"
        canvas.box(board := Rect(0, top, canvas.width, canvas.height), canvas.theme.fill)
        canvas.touchable(board, None)
        if self._is_pinyin and self._word:
            self._draw_candidates(canvas, Rect(0, top, canvas.width, top + 44))

        def cap(
            action: Action, row: int, column: float, width: float, face: str | list[tuple[int, int]]
        ) -> None:
            x, y, half = middle + column * pitch, top + 72 + 55 * row, pitch * (width / 2 - 0.07)
            canvas.box(rect := Rect(x - half, y - 23, x + half, y + 23), canvas.theme.cell, 6)
            canvas.touchable(rect, action)
            if isinstance(face, str):
                canvas.text(
                    x, y, face, 22 if len(face) == 1 and row < len(rows) else 16, at="m", typed=True
                )
            else:
                canvas.line([(x + dx, y + dy) for dx, dy in face], canvas.theme.ink, 1.5)

        *rows, beside_space = _LAYERS[self._layer]
        for row, keys in enumerate(rows):
            for column, key in enumerate(
                keys.upper() if self.shifted and on_letters and not self._is_pinyin else keys
            ):
                cap(partial(self._type, key), row, column - (len(keys) - 1) / 2, 1, key)
        other = "=\\<" if self._layer == "?123" else "?123"
        if on_letters:
            cap(self._shift, 2, -4.25, 1.5, SHIFT)
            cap(self._change_language, 3, 3, 1, "中" if self._is_pinyin else "英")
        else:
            cap(partial(self._show, other), 2, -4.25, 1.5, other)
        cap(partial(self._type, "Backspace"), 2, 4.25, 1.5, BACKSPACE)
        turn = partial(self._show, "?123" if on_letters else "letters")
        cap(turn, 3, -4.25, 1.5, "?123" if on_letters else "ABC")
        for key, place in zip(beside_space, (-3, 3 - on_letters), strict=True):
            cap(partial(self._type, key), 3, place, 1, key)
        cap(partial(self._type, " "), 3, -0.5, 4, "")
        cap(partial(self._type, "Enter"), 3, 4.25, 1.5, RETURN)
