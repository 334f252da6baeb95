"""Picture in, listing out, with no work done twice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from physiclaw.listing import PHONE_PT, STATUS_BAR, Listing, Rect
from physiclaw.vision.change import Imprint, Plane
from physiclaw.vision.found import Found, Mark, grown, lowered
from physiclaw.vision.glyphs import find_glyphs
from physiclaw.vision.icons import IconFinder
from physiclaw.vision.index import find_index, within_index
from physiclaw.vision.marks import MarkReader
from physiclaw.vision.merge import merge
from physiclaw.vision.pictures import Picture, crop, scaled
from physiclaw.vision.runtime import CORES, CPU
from physiclaw.vision.shapes import under_each_app
from physiclaw.vision.signs import with_signs
from physiclaw.vision.switches import find_switches
from physiclaw.vision.text import MIN_CONF, TextReader
from physiclaw.vision.zones import ZoneFinder, with_zones

# Text is read no better from a larger picture.
_MOST_PIXELS = 1_300_000
# Around a change, the models are shown this much of what did not change.
_CONTEXT_POINTS = 44
_LARGEST_MARK_POINTS = 90


@dataclass(frozen=True)
class _Line:
    rect: Rect
    phrases: list[Found]


Thing = TypeVar("Thing", _Line, Found)


@dataclass(frozen=True)
class Sight:
    """A listing, and what the next look at the same screen can reuse."""

    listing: Listing
    imprint: Imprint
    lines: list[_Line]
    icons: list[Found]
    glyphs: list[Found]
    switches: list[Found]


class _Earlier:
    """What an earlier sight holds that has not changed since, where it was or after a scroll."""

    def __init__(self, old: Sight, changed: Plane, scroll: float, changed_if_scrolled: Plane):
        self._old, self._ways = old, ((0.0, changed), (scroll, changed_if_scrolled))

    def _same(self, things: Sequence[Thing], rect: Rect) -> tuple[Thing, float] | None:
        for down, changed in self._ways:
            for thing in things:
                now = lowered(thing.rect, down)
                in_view = now.top >= 0 and now.bottom <= len(changed)
                if in_view and now.iou(rect) > 0.7 and not crop(changed, now.union(rect)).any():
                    return thing, down
        return None

    def line_at(self, rect: Rect) -> _Line | None:
        if not (same := self._same(self._old.lines, rect)):
            return None
        line, down = same
        return _Line(lowered(line.rect, down), [phrase.lowered(down) for phrase in line.phrases])

    def mark_at(self, rect: Rect) -> Found | None:
        same = self._same([f for f in (*self._old.glyphs, *self._old.icons) if f.mark], rect)
        return same[0].lowered(same[1]) if same else None


def _strips(changes: list[Rect], old: Sight, width: int, height: int) -> list[Rect]:
    """Full-width bands that hold each change, and the whole of anything that it touches."""
    known = [line.rect for line in old.lines] + [f.rect for f in (*old.icons, *old.switches)]
    bands: list[Rect] = []
    for change in changes:
        for rect in [rect for rect in known if rect.overlap(change)]:
            change = change.union(rect)
        bands.append(grown(change, _CONTEXT_POINTS * old.imprint.point))
    strips: list[Rect] = []
    for band in sorted(bands, key=lambda rect: rect.top):
        strip = Rect(0, max(0, round(band.top)), width, min(height, round(band.bottom)))
        if strips and strip.top <= strips[-1].bottom:
            strip = strip.union(strips.pop())
        strips.append(strip)
    return strips


class Eyes:
    """The models, loaded once. Without an `icon_model`, the glyph finder stands in for it."""

    def __init__(self, icon_model: Path | None, providers: Sequence[str] = (CPU,)) -> None:
        self.text = TextReader(providers)
        self.icons = IconFinder(icon_model, providers) if icon_model else None
        self.marks, self.zones = MarkReader(), ZoneFinder()
        self._pool = ThreadPoolExecutor(max(2, min(CORES, 8)), "eyes")

    def see(
        self,
        picture: Picture,
        old: Sight | None = None,
        blind: Rect | None = None,
        *,
        point: float | None = None,
    ) -> Sight:
        """Look at a whole screen. Given the `old` sight of it, read only what has changed.

        What lies in `blind`, in fractions of the screen, is left out. A desktop gives `point`, its
        pixels to a point, since its size says nothing of how large its text is.
        """
        if not point and (pixels := picture.shape[0] * picture.shape[1]) > _MOST_PIXELS:
            picture = scaled(picture, (_MOST_PIXELS / pixels) ** 0.5)
        height, width = picture.shape[:2]
        whole = [Rect(0, 0, width, height)]
        imprint = Imprint.of(picture, blind, point)
        desk_pt = (width / point, height / point) if point else None
        blank = Sight(Listing((), desk_pt=desk_pt), imprint, [], [], [], [])
        if old is None or old.imprint.grey.shape != (height, width):
            return self._update(picture, blank, whole, lambda _: True)

        mask, relit = imprint.changed_from(old.imprint)
        changes = imprint.regions(mask)
        if not changes:
            return old
        strips = _strips(changes, old, width, height)
        if sum(strip.height for strip in strips) < height / 2:
            near = [grown(change, 3 * imprint.point) for change in changes]
            old = replace(old, imprint=imprint.keeping(relit, strips))
            return self._update(picture, old, strips, lambda r: any(map(r.overlap, near)))

        scroll = imprint.scroll_from(old.imprint)
        scrolled_mask, _ = imprint.changed_from(old.imprint.lowered(scroll))
        earlier = _Earlier(old, mask, scroll, scrolled_mask)
        return self._update(picture, blank, whole, lambda _: True, earlier)

    def _update(
        self,
        picture: Picture,
        old: Sight,
        strips: list[Rect],
        stale: Callable[[Rect], bool],
        earlier: _Earlier | None = None,
    ) -> Sight:
        """Search `strips`, and replace what is `stale` in `old` with what is found there."""
        height, width = picture.shape[:2]
        point, desk_pt = old.imprint.point, old.listing.desk_pt
        # The detectors see a desktop at the scale at which they see a phone.
        pixels = round(PHONE_PT[0] * PHONE_PT[1] * point**2) if desk_pt else width * height
        top_bar = 0 if desk_pt else STATUS_BAR * height
        parts = [(strip.top, crop(picture, strip)) for strip in strips]
        # The two detectors take longest, so they start first. Lines are read as cores come free.
        line_jobs = [
            (top, self._pool.submit(self.text.find_lines, part, pixels)) for top, part in parts
        ]
        icon_jobs = [
            (top, self._pool.submit(self.icons.find, part, pixels))
            for top, part in parts
            if self.icons
        ]
        glyph_job = self._pool.submit(find_glyphs, picture, point)
        switch_jobs = [(top, self._pool.submit(find_switches, part, point)) for top, part in parts]
        index_job = (
            None if desk_pt else self._pool.submit(find_index, picture, point, self.text.characters)
        )
        zone_job = None if desk_pt else self._pool.submit(self.zones.find, picture)

        def fresh(jobs: list[tuple[float, Future[list[Found]]]]) -> list[Found]:
            return [
                f for top, job in jobs for g in job.result() if stale((f := g.lowered(top)).rect)
            ]

        def kept(things: list[Found]) -> list[Found]:
            return [found for found in things if not stale(found.rect)]

        def read_line(rect: Rect) -> _Line:
            return (earlier and earlier.line_at(rect)) or self._read(picture, point, rect)

        rects = [lowered(rect, top) for top, job in line_jobs for rect in job.result()]
        # A line that has grown to meet a change replaces the shorter line it used to be.
        index = index_job.result() if index_job else []
        rects = [rect for rect in rects if stale(rect) and not within_index(rect, index)]
        lines = [
            line
            for line in old.lines
            if not stale(line.rect)
            and all(line.rect.overlap(r) < line.rect.area / 2 for r in rects)
        ]
        if not desk_pt:
            tiles = glyph_job.result() + kept(old.icons) + fresh(icon_jobs)
            rects = [part for rect in rects for part in under_each_app(rect, tiles, point)]
        lines += self._pool.map(read_line, sorted(rects, key=lambda rect: -rect.width))
        phrases = [phrase for line in lines for phrase in line.phrases]
        glyphs, icons = (
            [
                g
                for g in fresh([(0, glyph_job)])
                if g.rect.y > top_bar and not within_index(g.rect, index)
            ],
            fresh(icon_jobs),
        )
        jobs = [
            self._pool.submit(self._marked, picture, point, some, phrases, earlier, read=read)
            for some, read in ((glyphs[::2], True), (glyphs[1::2], True), (icons, False))
        ]
        glyphs = kept(old.glyphs) + jobs[0].result() + jobs[1].result()
        icons, switches = (
            kept(old.icons) + jobs[2].result(),
            kept(old.switches) + fresh(switch_jobs),
        )
        listing = merge(
            (width, height),
            point,
            old.imprint.blind,
            desktop=bool(desk_pt),
            phrases=phrases,
            icons=icons,
            glyphs=glyphs,
            switches=switches,
            index=index,
        )
        if zone_job:
            listing = with_zones(listing, zone_job.result())
        else:
            listing = with_signs(listing, picture, point)
        return Sight(
            replace(listing, _pixels=old.imprint, desk_pt=desk_pt),
            old.imprint,
            lines,
            icons,
            glyphs,
            switches,
        )

    def _read(self, picture: Picture, point: float, rect: Rect) -> _Line:
        def look(part: Rect) -> Mark:
            return self.marks.read(picture, point, [part])[0]

        return _Line(rect, self.text.read(picture, rect, look))

    def _marked(
        self,
        picture: Picture,
        point: float,
        things: list[Found],
        phrases: list[Found],
        earlier: _Earlier | None,
        *,
        read: bool,
    ) -> list[Found]:
        """Say what each is, unless it is a word. With `read`, read one that is a character."""
        words = [phrase.rect for phrase in phrases if not phrase.mark]
        done, new = [], []
        for found in things:
            rect = found.rect
            if max(rect.width, rect.height) > _LARGEST_MARK_POINTS * point or any(
                rect.overlap(word) > 0.5 * rect.area for word in words
            ):
                done.append(found)
            elif same := earlier and earlier.mark_at(rect):
                done.append(replace(found, mark=same.mark, label=same.label if read else ""))
            else:
                new.append(found)
        marks = self.marks.read(picture, point, [found.rect for found in new])
        for found, mark in zip(new, marks, strict=True):
            found = replace(found, mark=mark)
            done.append(self._as_character(picture, point, found, phrases) if read else found)
        return done

    def _as_character(
        self, picture: Picture, point: float, glyph: Found, phrases: list[Found]
    ) -> Found:
        """The glyph with a label, if it is a letter or digit that the line detector skipped."""
        rect, mark = glyph.rect, glyph.mark
        if (
            not mark
            or (mark.text < 0.1 and mark.kind != "ring")
            or rect.height > 40 * point
            or any(rect.overlap(p.rect) > 0.35 * rect.area for p in phrases if p.conf >= MIN_CONF)
        ):
            return glyph
        if mark.kind.isdecimal() and mark.chance > 0.9:
            return Found(rect, mark.chance, mark.kind, mark=mark)
        if rect.width > 1.25 * rect.height:
            return glyph
        padded = grown(rect, rect.height / 6)
        match self.text.characters(crop(picture, padded)):
            case [one] if one.text.isalnum() and (one.conf > 0.8 or one.text == mark.kind):
                return Found(padded, max(one.conf, 0.8), one.text, mark=mark)
            case [one, two] if (one.text + two.text).isdecimal() and min(one.conf, two.conf) > 0.9:
                return Found(padded, two.conf, one.text + two.text, mark=mark)
        return glyph
