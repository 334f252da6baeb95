"""The steps that tools are made of: look, aim, ask, act, look again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import cast

from physiclaw.body import Body, Computer, Press, Speed, Touchscreen
from physiclaw.clock import Clock
from physiclaw.control.contract import Mandate
from physiclaw.control.policy import Policy, Risk
from physiclaw.control.targets import Aim, Target, resolve
from physiclaw.control.views import Views
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Box, Diff, Listing, Rect, ScreenPoint
from physiclaw.listing.diff import apart_from, boxes

# A carousel's usual pause. A longer one is taken for the gesture's doing.
_WATCH_S = 2.5
# Shorter secrets would blank out half of every screen's numbers.
_SHORTEST_REDACTED = 4
_HIDDEN = "(secret)"


@dataclass
class Shared:
    """What outlasts a call."""

    body: Body
    clock: Clock
    folder: Path
    policy: Policy
    views: Views
    secrets: Mapping[str, str]
    paused: bool = False
    restless: list[Box] = field(default_factory=list)
    """Bands of this page that change by themselves."""


class Session:
    """One call's dealings with the body."""

    def __init__(
        self, shared: Shared, veto: Callable[[], None], mandate: Mandate | None = None
    ) -> None:
        self.shared, self.body, self._veto, self.mandate = shared, shared.body, veto, mandate
        # A tool is offered only with its own kind of body.
        self.phone, self.computer = cast(Touchscreen, self.body), cast(Computer, self.body)
        self.first: Listing | None = None
        self.seen = Listing(())
        self.screenshot: Listing | None = None
        self.diff: Diff | None = None
        self.touched: list[ScreenPoint | None] = []
        """Where each gesture began. A desktop's keys are nowhere."""
        self.aimed: Aim | None = None
        self.before = b""
        """The picture of the screen at the first gesture."""
        self.notes: list[str] = []
        self.secret = False
        """A secret was entered, so nothing of this call may be recorded or pictured."""

    def look(self) -> Listing:
        self._veto()
        return self._saw(self.body.peek())

    def wait_until(self, wanted: Callable[[Listing], object], seconds: float) -> bool:
        clock = self.shared.clock
        deadline = clock.now() + seconds
        while not wanted(self.look()):
            if clock.now() >= deadline:
                return False
            clock.sleep(0.2)
        return True

    def take_screenshot(self) -> None:
        self.look()
        self.screenshot = self._redacted(self.phone.screenshot())

    def aim(self, target: Target) -> Aim:
        """Look, and find the target in what is there now."""
        view = self.shared.views.get(target.view or (self.mandate.view if self.mandate else None))
        # After this call's own gestures, a bare box is a place and not a row of the old listing.
        aim = resolve(target, None if self.touched and target.bbox else view, self.look())
        self.aimed = self.aimed or aim
        return aim

    def press(self, kind: Press, aim: Aim, risk: Risk = Risk.NONE) -> Diff:
        """Press what the latest look showed. `risk` is what the tool has not had cleared yet."""
        self.permit(f"{kind} {aim.name}", aim.box.centre, aim.box.centre, risk)
        press = partial(self.phone.press, kind, aim.box.centre)
        return self.act(press, aim.box.centre, watch=bool(risk))

    def swipe(
        self,
        start: ScreenPoint,
        end: ScreenPoint,
        speed: Speed,
        rest_s: tuple[float, float] = (0, 0),
        risk: Risk = Risk.NONE,
    ) -> Diff:
        if risk:
            self.permit("swipe", start, end, risk)
        return self.act(
            partial(self.phone.swipe, start, end, speed, rest_s), start, watch=bool(risk)
        )

    def press_key(self, at: ScreenPoint, *, look: bool) -> None:
        """A key types its own character, whatever words stand around it."""
        self._about_to_touch()
        self.phone.press("tap", at)
        self.touched.append(at)
        if look:
            self.settle()

    def set_clipboard(self, text: str) -> None:
        self.look()
        self.phone.set_clipboard(text)
        self.settle()

    def settle(self) -> Listing:
        return self._saw(self.body.settle())

    @contextmanager
    def entering(self, name: str) -> Iterator[str]:
        """Yields the secret called `name`."""
        if not (value := self.shared.secrets.get(name.lower())):
            raise PhysiclawError(
                "secret",
                "there is no secret of that name",
                "Set PHYSICLAW_SECRET_<NAME> in the server's environment, such as "
                "PHYSICLAW_SECRET_PASSCODE.",
            )
        self.secret = True
        with self.body.in_secret():
            yield value

    def permit(self, what: str, start: ScreenPoint, end: ScreenPoint, risk: Risk) -> None:
        (left, right), (top, bottom) = sorted((start.x, end.x)), sorted((start.y, end.y))
        listings, view = [self.seen], self.shared.views.get()
        if view and view.shown is not view.seen and not view.seen.diff(self.seen).changed:
            listings.append(view.shown)  # a screenshot of this page, with its fine print
        action = self.shared.policy.touch(what, Rect(left, top, right, bottom), listings)
        # Scrolling past such words presses none of them.
        high = bool(action.words) and risk != Risk.LOW
        allowance = self.mandate.allowance if self.mandate else None
        if high and allowance and allowance.spend(action):
            self.notes.append(f"The owner's allowance covered that; {allowance.left} is left.")
        else:
            self.shared.policy.permit(Risk.HIGH if high else risk, action)

    def picture(self) -> bytes:
        """The screen as last seen, for the record: empty if it might show a secret."""
        hides = self.secret or any(e.label == _HIDDEN for e in self.seen.elements)
        return b"" if hides else self.body.jpeg()

    def _about_to_touch(self) -> None:
        if not self.touched:
            self.before = self.picture()

    def _saw(self, listing: Listing) -> Listing:
        self.seen = self._redacted(listing)
        self.first = self.first or self.seen
        return self.seen

    def redact(self, text: str) -> str:
        for value in self.shared.secrets.values():
            text = text.replace(value, _HIDDEN) if len(value) >= _SHORTEST_REDACTED else text
        return text

    def _redacted(self, listing: Listing) -> Listing:
        elements = listing.elements
        for value in self.shared.secrets.values():
            if len(bare := value.replace(" ", "").casefold()) >= _SHORTEST_REDACTED:
                elements = tuple(
                    replace(e, label=_HIDDEN) if bare in e.label.replace(" ", "").casefold() else e
                    for e in elements
                )
        return replace(listing, elements=elements)

    def act(
        self, gesture: Callable[[], None], at: ScreenPoint | None = None, *, watch: bool = False
    ) -> Diff:
        """Make a gesture that is permitted. Returns what it did, less what the page does by itself.

        With `watch`, a small change away from the touch is watched, to see if it repeats.
        """
        self._about_to_touch()
        gesture()
        self.touched.append(at)
        before, restless = self.seen, self.shared.restless
        whole = before.diff(self.settle())
        diff = apart_from(whole, [zone for zone in restless if not (at and zone.holds(*at))])
        bands = _bands(boxes(diff))
        if diff.scrolled or sum(band.height for band in bands) > 0.35:
            restless.clear()  # it is another page now
            diff = whole
        elif watch and at:
            far = [band for band in bands if not band.holds(*at)]
            restless += (repeating := self._changing_again(far))
            diff = apart_from(diff, repeating)
        if diff != whole:
            self.notes.append(
                f"Changing by itself, so left out of the changes: {', '.join(map(str, restless))}"
            )
        self.diff = diff
        return diff

    def _changing_again(self, bands: list[Box]) -> list[Box]:
        settled = self.seen
        if not (bands and self.wait_until(lambda now: settled.diff(now).changed, _WATCH_S)):
            return []
        again = _bands(boxes(settled.diff(self.seen)))
        return [later.union(band) for later in again for band in bands if band.overlap(later)]


def _bands(changed: list[Box]) -> list[Box]:
    """Full-width bands around the boxes. Close ones are joined, as the parts of one banner."""
    bands: list[Box] = []
    for box in sorted(changed, key=lambda box: box.top):
        band = Box(0, max(0, box.top - 0.01), 1, min(1, box.bottom + 0.01))
        bands.append(
            band.union(bands.pop()) if bands and band.top < bands[-1].bottom + 0.04 else band
        )
    return bands
