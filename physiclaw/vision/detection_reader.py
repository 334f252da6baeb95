"""Read what the finders found: lines as phrases, and small shapes as marks or characters."""

from __future__ import annotations

from dataclasses import dataclass, replace

from physiclaw.listing import Rect
from physiclaw.vision.detection import ON_TEXT, Detection, Mark, grown, inside
from physiclaw.vision.glyphs import DOUBTFUL_GLYPH
from physiclaw.vision.likeness import ink_of
from physiclaw.vision.marks import MarkReader
from physiclaw.vision.naming import is_known, is_toggle, with_close_look
from physiclaw.vision.ocr import MIN_CONF, TextReader
from physiclaw.vision.parsed import EarlierReadings, Line
from physiclaw.vision.pictures import Picture, crop

_LARGEST_MARK_PT, _LARGEST_CHARACTER_PT = 90, 40
# The rest were tuned on real screens. Width over height, of the widest icon and character.
_WIDEST_ICON, _WIDEST_CHARACTER = 1.4, 1.25
# Chances: a mark stands without other evidence above the first, and is no text below the second.
_CERTAIN, _UNLIKE_TEXT = 0.9, 0.1
# OCR's confidence in a lone character.
_LEGIBLE = 0.8
# What is left of an icon above its caption, and before its words.
_ABOVE_PT, _BEFORE_PT = 11, 7.7


@dataclass(frozen=True)
class DetectionReader:
    """Reads the things that were found in one picture, unless an `earlier` look has read them."""

    text: TextReader
    marks: MarkReader
    picture: Picture
    px_per_pt: float
    earlier: EarlierReadings

    def _look(self, rect: Rect) -> Mark:
        return self.marks.read(self.picture, self.px_per_pt, [rect])[0]

    def line(self, rect: Rect) -> Line:
        if (line := self.earlier.line_at(rect)) and line.still_shows(self.picture, self.px_per_pt):
            return line
        # To see that it is an icon takes a tenth of the time that reading it would.
        if rect.width < _WIDEST_ICON * rect.height:
            icon = Detection(rect, 0.1, "?", mark=self._look(rect))
            if is_known(icon, 0.95) and not is_toggle(icon):
                return Line(rect, [icon])
        line = self.text.read(self.picture, rect, self.px_per_pt, self._look)
        return replace(line, ink=ink_of(self.picture, rect, self.px_per_pt))

    def shapes(self, shapes: list[Detection], phrases: list[Detection]) -> list[Detection]:
        """Each with its mark, unless it is a word or too large to be one."""
        words, done, new = [phrase for phrase in phrases if not phrase.mark], [], []
        for shape in shapes:
            large = max(shape.rect.width, shape.rect.height) > _LARGEST_MARK_PT * self.px_per_pt
            if large or any(inside(shape, word, 0.5) for word in words):
                done.append(shape)
            elif same := self.earlier.mark_at(shape.rect):
                done.append(replace(shape, mark=same.mark))
            else:
                new.append(shape)
        marks = self.marks.read(self.picture, self.px_per_pt, [shape.rect for shape in new])
        return done + [replace(shape, mark=mark) for shape, mark in zip(new, marks, strict=True)]

    def glyphs(self, glyphs: list[Detection], phrases: list[Detection]) -> list[Detection]:
        """As `shapes`, and with a label if it is a character that the line detector skipped."""
        read = [phrase for phrase in phrases if phrase.conf >= MIN_CONF]
        return [
            glyph if any(inside(glyph, p, ON_TEXT) for p in read) else self._as_character(glyph)
            for glyph in self.shapes([self._less_words(g, read) for g in glyphs], phrases)
        ]

    def _less_words(self, glyph: Detection, phrases: list[Detection]) -> Detection:
        """Through a camera, an icon runs into its caption or the words after it."""
        rect, pt = glyph.rect, self.px_per_pt
        slack = _ABOVE_PT * pt / 2
        for words in (p.rect for p in phrases if len(p.label) > 1 and inside(glyph, p, 0.2)):
            if words.top - rect.top > _ABOVE_PT * pt and words.bottom > rect.bottom - slack:
                return Detection(replace(rect, bottom=words.top + 2 * pt), DOUBTFUL_GLYPH)
            if words.left - rect.left > _BEFORE_PT * pt and words.right > rect.right - slack:
                return Detection(replace(rect, right=words.left), DOUBTFUL_GLYPH)
        return glyph

    def things(self, things: list[Detection]) -> list[Detection]:
        """What the controls' network found, with a closer look at each."""
        close = self.shapes([replace(thing, mark=None) for thing in things], [])
        marks = {each.rect: each.mark for each in close}
        return [with_close_look(t, mark) for t in things if (mark := marks[t.rect])]

    def _as_character(self, glyph: Detection) -> Detection:
        rect, mark = glyph.rect, glyph.mark
        if not mark or rect.height > _LARGEST_CHARACTER_PT * self.px_per_pt:
            return glyph
        if mark.kind.isdecimal() and mark.chance > _CERTAIN:
            return Detection(rect, mark.chance, mark.kind, mark=mark)
        is_symbol = mark.text < _UNLIKE_TEXT and mark.kind != "ring"
        if is_symbol or rect.width > _WIDEST_CHARACTER * rect.height:
            return glyph
        padded = grown(rect, rect.height / 6)
        match self.text.characters(crop(self.picture, padded)):
            case [one] if one.text.isalnum() and (one.conf > _LEGIBLE or one.text == mark.kind):
                return Detection(padded, max(one.conf, _LEGIBLE), one.text, mark=mark)
            case [a, b] if (a.text + b.text).isdecimal() and min(a.conf, b.conf) > _CERTAIN:
                return Detection(padded, b.conf, a.text + b.text, mark=mark)
        return glyph
