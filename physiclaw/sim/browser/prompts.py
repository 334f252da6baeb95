"""iOS's alert and its menu of options, drawn for a page's question."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.browser.tab import Job, Question
from physiclaw.sim.ios.canvas import BLUE, Canvas
from physiclaw.sim.ios.typing import Field

_ROW_PT, _LINE_PT, _MOST_ROWS, _MOST_LINES = 44, 22, 11, 10
# So many characters do not fit in a row.
_TOO_LONG = 26


class Prompt:
    """`close` is given the job that answers the question, or None if it was dismissed."""

    def __init__(
        self, question: Question, field: Field, close: Callable[[Job | None], None]
    ) -> None:
        self.question, self._field, self._close = question, field, close
        self._first = 0
        field.text = question.default or ""

    def scroll(self, points: float) -> None:
        most = max(0, len(self.question.answers) - _MOST_ROWS)
        self._first = min(most, max(0, self._first + round(points / _ROW_PT)))

    def draw(self, canvas: Canvas) -> None:
        canvas.dim()
        whole = Rect(0, 0, canvas.width, canvas.height)
        canvas.touchable(whole, partial(self._close, None) if self.question.is_list else None)
        (self._draw_list if self.question.is_list else self._draw_alert)(canvas)

    def _draw_list(self, canvas: Canvas) -> None:
        shown = self.question.answers[self._first : self._first + _MOST_ROWS]
        left, right = canvas.width / 2 - 125, canvas.width / 2 + 125
        top = (canvas.height - len(shown) * _ROW_PT) / 2
        canvas.box(Rect(left, top, right, top + len(shown) * _ROW_PT), canvas.theme.cell, 13)
        for number, (label, job) in enumerate(shown):
            row = Rect(left, top + number * _ROW_PT, right, top + (number + 1) * _ROW_PT)
            if number:
                canvas.line([(left, row.top), (right, row.top)], canvas.theme.fill, 1)
            canvas.text(left + 16, row.y, label if len(label) < _TOO_LONG else f"{label[:23]}...")
            canvas.touchable(row, partial(self._close, job))

    def _draw_alert(self, canvas: Canvas) -> None:
        text, answers = self.question.text, self.question.answers
        if asks_for_text := self.question.default is not None:
            answers = answers[0], (answers[1][0], partial(answers[1][1], self._field.text))
        lines = textwrap.wrap(text, 28 if text.isascii() else 14)[:_MOST_LINES]
        left, top = canvas.width / 2 - 135, canvas.height * 0.4 - len(lines) * _LINE_PT
        below_text = top + 30 + len(lines) * _LINE_PT
        below = below_text + (_ROW_PT + 8 if asks_for_text else 0)
        canvas.box(Rect(left, top, left + 270, below + _ROW_PT), canvas.theme.page, 14)
        for number, line in enumerate(lines):
            canvas.text(canvas.width / 2, top + 28 + number * _LINE_PT, line, at="m")
        width = 270 / len(answers)
        for number, (label, job) in enumerate(answers):
            button = Rect(x := left + number * width, below, x + width, below + _ROW_PT)
            canvas.text(button.x, button.y, label, colour=BLUE, at="m")
            canvas.touchable(button, partial(self._close, job))
        if asks_for_text:
            self._field.draw(canvas, Rect(left + 16, below_text, left + 254, below_text + 38))
