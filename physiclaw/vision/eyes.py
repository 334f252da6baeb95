"""Picture in, listing out, with no work done twice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from physiclaw.listing import PHONE_PT, STATUS_BAR, Listing, Rect
from physiclaw.vision.change import Imprint, Plane
from physiclaw.vision.found import Found, grown, lowered
from physiclaw.vision.glyphs import find_glyphs
from physiclaw.vision.icons import IconFinder
from physiclaw.vision.merge import merge
from physiclaw.vision.pictures import Picture, crop, scaled
from physiclaw.vision.runtime import CORES, CPU
from physiclaw.vision.signs import with_signs
from physiclaw.vision.switches import find_switches
from physiclaw.vision.text import TextReader

# Text is read no better from a larger picture.
_MOST_PIXELS = 1_300_000
# Around a change, the models are shown this much of what did not change.
_CONTEXT_POINTS = 44


@dataclass(frozen=True)
class _Line:
    rect: Rect
    phrases: list[Found]


@dataclass(frozen=True)
class Sight:
    """A listing, and what the next look at the same screen can reuse."""

    listing: Listing
    imprint: Imprint
    lines: list[_Line]
    icons: list[Found]
    glyphs: list[Found]
    switches: list[Found]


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
            return self._update(picture, blank, whole, lambda _: True, [])

        mask, relit = imprint.changed_from(old.imprint)
        changes = imprint.regions(mask)
        if not changes:
            return old
        strips = _strips(changes, old, width, height)
        if sum(strip.height for strip in strips) < height / 2:
            near = [grown(change, 3 * imprint.point) for change in changes]
            old = replace(old, imprint=imprint.keeping(relit, strips))
            return self._update(picture, old, strips, lambda r: any(map(r.overlap, near)), [])

        scroll = imprint.scroll_from(old.imprint)
        scrolled_mask, _ = imprint.changed_from(old.imprint.lowered(scroll))
        moved = [
            _Line(lowered(line.rect, scroll), [p.lowered(scroll) for p in line.phrases])
            for line in old.lines
            if line.rect.top + scroll >= 0 and line.rect.bottom + scroll <= height
        ]
        read = [(line, mask) for line in old.lines] + [(line, scrolled_mask) for line in moved]
        return self._update(picture, blank, whole, lambda _: True, read)

    def _update(
        self,
        picture: Picture,
        old: Sight,
        strips: list[Rect],
        stale: Callable[[Rect], bool],
        read: list[tuple[_Line, Plane]],
    ) -> Sight:
        """Search `strips`, and replace what is `stale` in `old` with what is found there.

        `read` pairs lines already read with the mask of pixels that have changed since.
        """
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
        rects = [lowered(rect, top) for top, job in line_jobs for rect in job.result()]
        # A line that has grown to meet a change replaces the shorter line it used to be.
        rects = [rect for rect in rects if stale(rect)]
        lines = [
            line
            for line in old.lines
            if not stale(line.rect)
            and all(line.rect.overlap(r) < line.rect.area / 2 for r in rects)
        ]

        def read_line(rect: Rect) -> _Line:
            for line, changed in read:
                if line.rect.iou(rect) > 0.7 and not crop(changed, line.rect.union(rect)).any():
                    return line
            return _Line(rect, self.text.read(picture, rect))

        glyph_job = self._pool.submit(find_glyphs, picture, point)
        switch_jobs = [(top, self._pool.submit(find_switches, part, point)) for top, part in parts]
        lines += self._pool.map(read_line, sorted(rects, key=lambda rect: -rect.width))
        phrases = [phrase for line in lines for phrase in line.phrases]
        fresh = [glyph for glyph in glyph_job.result() if stale(glyph.rect)]
        glyphs = [glyph for glyph in old.glyphs if not stale(glyph.rect)]
        glyphs += self._pool.map(
            lambda g: g if g.rect.y < top_bar else self._as_character(picture, point, g, phrases),
            fresh,
        )
        icons, switches = (
            [found for found in kept if not stale(found.rect)]
            + [f for top, job in jobs for g in job.result() if stale((f := g.lowered(top)).rect)]
            for kept, jobs in ((old.icons, icon_jobs), (old.switches, switch_jobs))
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
        )
        if desk_pt:
            listing = with_signs(listing, picture, point)
        return Sight(
            replace(listing, _pixels=old.imprint, desk_pt=desk_pt),
            old.imprint,
            lines,
            icons,
            glyphs,
            switches,
        )

    def _as_character(
        self, picture: Picture, point: float, glyph: Found, phrases: list[Found]
    ) -> Found:
        """The glyph with a label, if it is a letter or digit that the line detector skipped."""
        rect = glyph.rect
        if (
            rect.width > 1.25 * rect.height
            or rect.height > 40 * point
            or any(rect.overlap(phrase.rect) > 0.35 * rect.area for phrase in phrases)
        ):
            return glyph
        padded = grown(rect, rect.height / 6)
        match self.text.characters(crop(picture, padded)):
            case [one] if one.conf > 0.9 and one.text.isascii() and one.text.isalnum():
                return Found(padded, one.conf, one.text)
        return glyph
