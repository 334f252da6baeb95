"""Read what the finders found: lines as phrases, and small shapes as marks or characters."""

from __future__ import annotations

from dataclasses import dataclass, replace

from physiclaw.listing import Rect
from physiclaw.vision.found import Found, Mark, distinct, grown, inside
from physiclaw.vision.glyphs import DOUBTFUL_GLYPH
from physiclaw.vision.marks import MarkReader
from physiclaw.vision.naming import is_known, is_toggle
from physiclaw.vision.ocr import MIN_CONF, TextReader
from physiclaw.vision.parsed import Line, Unchanged
from physiclaw.vision.pictures import Picture, crop

_LARGEST_MARK_PT, _LARGEST_CHARACTER_PT = 90, 40


@dataclass(frozen=True)
class Reader:
    """Of one picture. What is `unchanged` is not read again."""

    text: TextReader
    marks: MarkReader
    picture: Picture
    point: float
    unchanged: Unchanged

    def _look(self, rect: Rect) -> Mark:
        return self.marks.read(self.picture, self.point, [rect])[0]

    def line(self, rect: Rect) -> Line:
        if line := self.unchanged.line_at(rect):
            return line
        # To see that it is an icon takes a tenth of the time that reading it would.
        if rect.width < 1.4 * rect.height:
            icon = Found(rect, 0.1, "?", mark=self._look(rect))
            if is_known(icon, 0.95) and not is_toggle(icon):
                return Line(rect, [icon])
        return self.text.read(self.picture, rect, self.point, self._look)

    def shapes(self, shapes: list[Found], phrases: list[Found]) -> list[Found]:
        """Each with its mark, unless it is a word or too large to be one."""
        words, done, new = [phrase for phrase in phrases if not phrase.mark], [], []
        for shape in shapes:
            large = max(shape.rect.width, shape.rect.height) > _LARGEST_MARK_PT * self.point
            if large or any(inside(shape, word, 0.5) for word in words):
                done.append(shape)
            elif same := self.unchanged.mark_at(shape.rect):
                done.append(replace(shape, mark=same.mark))
            else:
                new.append(shape)
        marks = self.marks.read(self.picture, self.point, [shape.rect for shape in new])
        return done + [replace(shape, mark=mark) for shape, mark in zip(new, marks, strict=True)]

    def glyphs(self, glyphs: list[Found], phrases: list[Found]) -> list[Found]:
        """As `shapes`, and with a label if it is a character that the line detector skipped."""
        read = [phrase for phrase in phrases if phrase.conf >= MIN_CONF]
        return [
            glyph if any(inside(glyph, p, 0.35) for p in read) else self._as_character(glyph)
            for glyph in self.shapes([self._less_words(g, read) for g in glyphs], phrases)
        ]

    def _less_words(self, glyph: Found, phrases: list[Found]) -> Found:
        """Through a camera, an icon runs into its caption or the words after it."""
        rect, least = glyph.rect, 11 * self.point
        for words in (p.rect for p in phrases if len(p.label) > 1 and inside(glyph, p, 0.2)):
            if words.top - rect.top > least and words.bottom > rect.bottom - least / 2:
                return Found(replace(rect, bottom=words.top + 2 * self.point), DOUBTFUL_GLYPH)
            if words.left - rect.left > least * 0.7 and words.right > rect.right - least / 2:
                return Found(replace(rect, right=words.left), DOUBTFUL_GLYPH)
        return glyph

    def like_other_switches(self, switches: list[Found], phrases: list[Found]) -> list[Found]:
        """Moiré can hide a switch that is off. Look for one in each row near another's."""
        places = [
            switch.moved(0, row.y - switch.rect.y).rect
            for row in (p.rect for p in phrases if p.label[1:])
            for switch in sorted(switches, key=lambda each: abs(each.rect.y - row.y))[:1]
            if switch.rect.height < abs(switch.rect.y - row.y) < 6 * switch.rect.height
        ]
        places = [rect for rect in places if not any(rect.overlap(p.rect) for p in phrases)]
        marks = self.marks.read(self.picture, self.point, places)
        found = [
            Found(rect, mark.chance, mark=mark) for rect, mark in zip(places, marks, strict=True)
        ]
        return distinct(
            [f for f in found if f.mark and f.mark.kind == "switch off" and f.conf > 0.9], 0.1
        )

    def _as_character(self, glyph: Found) -> Found:
        rect, mark = glyph.rect, glyph.mark
        if not mark or rect.height > _LARGEST_CHARACTER_PT * self.point:
            return glyph
        if mark.kind.isdecimal() and mark.chance > 0.9:
            return Found(rect, mark.chance, mark.kind, mark=mark)
        if (mark.text < 0.1 and mark.kind != "ring") or rect.width > 1.25 * rect.height:
            return glyph
        padded = grown(rect, rect.height / 6)
        match self.text.characters(crop(self.picture, padded)):
            case [one] if one.text.isalnum() and (one.conf > 0.8 or one.text == mark.kind):
                return Found(padded, max(one.conf, 0.8), one.text, mark=mark)
            case [one, two] if (one.text + two.text).isdecimal() and min(one.conf, two.conf) > 0.9:
                return Found(padded, two.conf, one.text + two.text, mark=mark)
        return glyph
