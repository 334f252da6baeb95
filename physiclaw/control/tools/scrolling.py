"""Scroll until a label shows, clear of whatever lies over the list."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from typing import Literal

from physiclaw.control.arguments import Arguments, Label
from physiclaw.control.bars import continues_list
from physiclaw.control.scroll_regions import Region, off_sliders, regions
from physiclaw.control.targets import Target
from physiclaw.control.tools.interface import ToolCall
from physiclaw.control.tools.registry import tool
from physiclaw.errors import PhysiclawError, TargetError
from physiclaw.gestures import Aim, Gesture, Swipe
from physiclaw.listing import Box, Diff, Element, Listing, quote
from physiclaw.listing.diff import boxes
from physiclaw.listing.loading import is_loading
from physiclaw.policy.danger import Risk

# A list may fetch more with nothing to show for it, and one that says so is given longer.
_SILENT_S, _LOADING_S = 1.5, 12
# Of the screen. A stroke this long brings a row clear of a bar. A scroll bar, or a row that is cut
# off, is within the second of a side. A region that ends within the third of an end is the page.
_NUDGE, _EDGE, _PAGE_END = 0.22, 0.04, 0.2
# Pixels that change over less of the screen's area than this are no scroll.
_LEAST_MOVED = 0.02
# A region this short was only guessed at. Strokes shorten down to the second's share of a region.
_SHORT_REGION, _LEAST_SHARE = 0.15, 0.3


class ScrollTo(Arguments):
    label: Label
    direction: Literal["down", "up", "left", "right"] = "down"
    """Where in the list to look."""
    within: Target | None = None
    """In the part that scrolls."""


def moved_part(diff: Diff) -> Box | None:
    """Where the content moved, by its words or its pixels. A scroll bar does not count."""
    changed = [box for box in boxes(diff) if box.left < 1 - _EDGE]
    if not changed:
        return Box(0, 0, 1, 1) if diff.scrolled else None
    whole = reduce(Box.union, changed)
    return whole if diff.scrolled or diff.moved or whole.area > _LEAST_MOVED else None


class _Search:
    def __init__(self, call: ToolCall, scroll: ScrollTo) -> None:
        self._call, self._screen, self._label = call, call.screen, scroll.label
        self._way = 1 if scroll.direction in ("down", "right") else -1
        self._sideways = scroll.direction in ("left", "right")
        self._start = call.screen.look_first()
        within = call.place_of(scroll.within) if scroll.within else None
        self._untried = regions(
            self._start, call.screen.keyboard, within, self._way, sideways=self._sideways
        )
        self._region: Region | None = None
        """Once a stroke has moved it."""
        self._longer: list[Element] = []

    def found(self) -> Element | None:
        rows = self._screen.seen.find_all(self._label)
        self._longer = self._longer or self._screen.seen.showing(self._label)
        top = self._screen.seen.layout.status_bar
        return next((e for e in rows if e.blocked != "covered" and e.bbox.y > top), None)

    def _stroke(self, stroke: Swipe) -> Diff:
        # A sideways stroke can work a slider, so it is judged as a press is.
        why: Literal["press", "scroll"] = "press" if self._sideways else "scroll"
        return self._call.perform(Gesture(off_sliders(stroke, self._screen.seen), why))

    def step(self) -> bool:
        """Whether anything moved."""
        while self._region or self._untried:
            region = self._region or self._untried.pop(0)
            stroke = region.swipe(self._way)
            if part := moved_part(diff := self._stroke(stroke)):
                self._learn(region, stroke, diff, part)
                return True
            if self._region or self.found() or is_loading(self._screen.seen):
                self._untried.insert(0, region)
                return False
        return False

    def _learn(self, region: Region, stroke: Swipe, diff: Diff, part: Box) -> None:
        """With no words in common, the region is shorter than was thought, or it glides."""
        gone, come = (
            sum(len(e.label) > 1 for e in rows) for rows in (diff.vanished, diff.appeared)
        )
        skipped = min(gone, come) > 1 and not (diff.scrolled or diff.moved)
        if (
            not self._region
            and not self._sideways
            and (skipped or region.high - region.low < _SHORT_REGION)
        ):
            region = region.within(part)
        if skipped and region.share > _LEAST_SHARE and not self.found():
            self._stroke(region.swipe_back(stroke))
            region = replace(region, share=region.share * 0.6)
        self._region = region

    def wait_for_more(self) -> bool:
        """At what seems the end: whether there is more after all."""
        screen = self._screen
        if not (self._region or is_loading(screen.seen)):
            return False
        still = screen.seen
        screen.wait_until(lambda now: self.found() or has_new_words(still, now), patience_s(still))
        return bool(self.found()) or self.step() or has_new_words(still, screen.seen)

    def bring_clear(self, found: Element) -> None:
        """Of the bars, the region's ends and AssistiveTouch. What stays put is part of a bar."""
        box, seen = found.bbox, self._screen.seen
        if not (region := self._region or next(iter(self._untried), None)):
            return
        if self._sideways:
            way = (box.right > 1 - _EDGE) - (box.left < _EDGE)
        else:
            is_page = not self._region or region.high > 1 - _PAGE_END
            low = region.low if self._region and region.low > _PAGE_END else seen.layout.title_bar
            high = seen.layout.bottom_bar - 0.01 if is_page else region.high - 0.01
            in_list = continues_list(box, seen) or not self._start.find_all(self._label)
            way = in_list * ((box.y > high) - (box.y < low))
        if way := way or (0 if self._call.in_reach(Aim.at(found)) else self._way):
            self._stroke(region.swipe(way, _NUDGE))

    def failure(self, direction: str) -> PhysiclawError:
        label = quote(self._label)
        if self._longer:
            label += f" on its own (it did show in {quote(self._longer[0].label)})"
        if is_loading(self._screen.seen):
            reason = f"the list is still loading, and does not show {label} yet"
            return TargetError(reason, "Call again to go on.")
        if self._region:
            reason = f"reached the end of the list without finding {label}"
            return TargetError(reason, "Try the other direction, or check the label.")
        if not self._call.gestures:
            reason = f"no row on the screen looks as if it scrolls {direction}"
            return TargetError(reason, "Name something in the row in `within`.")
        reason = (
            f"nothing scrolled {direction}, and {label} does not show: either this is the end of "
            "the list, or the part that scrolls is elsewhere"
        )
        return TargetError(reason, "Try the other direction, or give `within`.")


def patience_s(end_of_list: Listing) -> float:
    return _LOADING_S if is_loading(end_of_list) else _SILENT_S


def has_new_words(before: Listing, now: Listing) -> bool:
    old = {e.label for e in before.elements}
    diff = before.diff(now)
    return (
        is_loading(before) > is_loading(now)
        or sum(len(e.label) > 1 and e.label not in old for e in diff.appeared) > 1
    )


@tool(Risk.LOW, ScrollTo, effect="harmless")
def scroll_to(call: ToolCall, scroll: ScrollTo) -> str:
    """Scroll until a label is on the screen."""
    search = _Search(call, scroll)
    while not (found := search.found()):
        if not (search.step() or search.wait_for_more()):
            raise search.failure(scroll.direction)
    search.bring_clear(found)
    if not search.found():
        reason = f"{quote(scroll.label)} showed, but was lost while it was scrolled clear"
        raise TargetError(reason, "Choose from the listing, or call again.")
    return f"found {quote(scroll.label)} after {len(call.gestures)} swipes"
