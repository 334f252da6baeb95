"""Two small apps: Notes and a shop."""

from __future__ import annotations

import random
from functools import partial

from physiclaw.listing import Rect
from physiclaw.sim.ios.canvas import BLUE, GREEN, GREY, RED, WHITE, Canvas
from physiclaw.sim.ios.keyboard import draw_keypad
from physiclaw.sim.ios.screen import BAR_PT, PhoneState, Screen
from physiclaw.sim.ios.table import Row, Table
from physiclaw.sim.ios.typing import Field

_OFFERS = (("Fresh fruit", GREEN), ("Winter sale", RED), ("New teas", BLUE))
_OFFER_S, _LOADING_S = 2.0, 2.2


class Editor(Screen):
    title = "Note"

    def __init__(self, ios: PhoneState, number: int | None) -> None:
        super().__init__(ios)
        self._number, self.field = number, Field(ios, "Write here", focused=number is None)
        self.field.text = "" if number is None else ios.notes[number]

    def _save(self) -> None:
        at = self._number
        self.ios.notes[slice(0, 0) if at is None else slice(at, at + 1)] = [self.field.text]
        self.ios.back()

    def draw(self, canvas: Canvas) -> None:
        self.draw_bar(canvas)
        top = canvas.top
        canvas.button(
            Rect(canvas.width - 84, top + 6, canvas.width - 12, top + 38), "Done", self._save
        )
        self.field.draw(canvas, Rect(16, top + 110, canvas.width - 16, top + 154))


def notes(ios: PhoneState) -> Screen:
    def edit(number: int | None) -> None:
        ios.push(Editor(ios, number))

    def rows() -> list[Row]:
        saved = [Row(note, partial(edit, number)) for number, note in enumerate(ios.notes)]
        return [Row("New note", partial(edit, None)), *saved]

    return Table(ios, "Notes", rows)


class Shop(Screen):
    """It loads late, greets a first visit with a pop-up, and has a carousel."""

    title = "Shop"

    def __init__(self, ios: PhoneState) -> None:
        super().__init__(ios)
        self.cents, self._offer, self._loaded = 1250, 0, False
        self._greeting = not ios.switches["Shop visited"]
        ios.switches["Shop visited"] = True
        ios.after(_LOADING_S, self._turn)

    def _turn(self) -> None:
        self._loaded, self._offer = True, (self._offer + 1) % len(_OFFERS)
        if self.title in self.ios.running:
            self.ios.after(_OFFER_S, self._turn)

    def _add(self) -> None:
        self.cents += 400

    def draw(self, canvas: Canvas) -> None:
        self.draw_bar(canvas)
        width, top, bottom = canvas.width, canvas.top + BAR_PT, canvas.height - 70
        if not self._loaded:
            canvas.text(width / 2, canvas.height / 2, "Loading", colour=GREY, at="m")
        elif self._greeting:
            canvas.box(card := Rect(60, 300, width - 76, 440), canvas.theme.cell, 16)
            canvas.text(card.x, 335, "Get our offers by post?", at="m")
            dismiss = partial(setattr, self, "_greeting", False)
            canvas.button(Rect(card.x - 60, 380, card.x + 60, 420), "Not now", dismiss)
        else:
            offer, colour = _OFFERS[self._offer]
            canvas.box(Rect(16, top + 8, width - 16, top + 108), colour, 12)
            canvas.text(width / 2, top + 58, offer, 26, WHITE, "m")
            canvas.text(24, top + 150, "Green tea")
            canvas.button(Rect(180, top + 132, 260, top + 168), "Add", self._add)
            canvas.text(24, bottom - 80, f"Total ${self.cents / 100:.2f}", 20)
            pay = Rect(24, bottom - 48, width - 24, bottom)
            canvas.button(pay, "Pay", lambda: self.ios.push(PinPad(self.ios, self.cents)))


class PinPad(Screen):
    """Its keys are shuffled after each press. It takes no paste, and blanks screenshots."""

    title = "Checkout"
    protected = True

    def __init__(self, ios: PhoneState, cents: int) -> None:
        super().__init__(ios)
        self._cents, self._typed, self._shuffles = cents, "", 0

    def _press(self, digit: str) -> None:
        self._typed, self._shuffles = self._typed + digit, self._shuffles + 1
        if self._typed == self.ios.shop_pin:
            self.ios.payments.append(self._cents)
            self.ios.stack[-1] = Table(self.ios, "Thank you", lambda: [Row("Order placed")])
        elif len(self._typed) == len(self.ios.shop_pin):
            self._typed = ""

    def draw(self, canvas: Canvas) -> None:
        self.draw_bar(canvas)
        digits = "".join(random.Random(self._shuffles).sample("0123456789", 10))
        draw_keypad(canvas, "Enter your PIN", digits, len(self._typed), self._press)
