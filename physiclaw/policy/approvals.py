"""The owner's approvals. Each belongs to one request, and ends with it."""

from __future__ import annotations

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from physiclaw.clock import Clock
from physiclaw.errors import ApprovalError, ApprovalPendingError
from physiclaw.listing import Listing, ScreenPoint, quote
from physiclaw.policy.danger import Danger
from physiclaw.policy.vocabulary import Vocabulary

T = TypeVar("T")
LASTS_S = 300
# The camera's jitter, in fractions of the screen.
_SAME_PLACE = 0.015
_BUTTON_HEIGHT = 0.05
# A call can need one approval as a whole and one for a press in it, and the price may change.
_MOST_ASKED = 3


@dataclass(frozen=True)
class Action:
    """What the owner is asked about. Places are too unsteady to compare for equality."""

    what: str
    danger: Danger | None = None
    at: ScreenPoint | None = field(default=None, compare=False)

    def __str__(self) -> str:
        words, amounts = (self.danger.words, self.danger.amounts) if self.danger else ((), ())
        parts = [self.what]
        if others := [word for word in map(quote, words) if word not in self.what]:
            parts.append(f"on or beside {', '.join(others)}")
        if amounts:
            parts.append(f"with {', '.join(amounts)} on the screen")
        why = f" ({self.danger.why})" if self.danger and self.danger.why else ""
        return ", ".join(parts) + why

    @property
    def spends(self) -> bool:
        words = self.danger.words if self.danger else ()
        pays = any(Vocabulary([word]).mentions(word, "purchase", "transfer") for word in words)
        return pays or bool(self.danger and self.danger.only_buys)

    def covers(self, other: Action) -> bool:
        here, there = self.at, other.at
        return self == other and (not (here and there) or math.dist(here, there) < _SAME_PLACE)

    def resembles(self, other: Action) -> bool:
        """A refusal holds for the whole of a button, and for any gesture on it."""
        here, there = self.at, other.at
        is_one_row = here and there and abs(here[1] - there[1]) < _BUTTON_HEIGHT
        is_as_risky = self.danger and self.danger == other.danger
        return self.covers(other) or bool(is_one_row and is_as_risky)


class Screen(Protocol):
    """What a gesture is judged by, and a request is about."""

    @property
    def seen(self) -> Listing: ...

    @property
    def readings(self) -> list[Listing]:
        """Its real words: the camera's, and a screenshot's if there is one of this page."""

    @property
    def may_show_secret(self) -> bool: ...

    def note(self, words: str) -> None: ...

    def picture(self) -> bytes: ...

    def still_shows(self, earlier: Listing, at: ScreenPoint | None) -> bool: ...


@dataclass
class Asker:
    """A call under way. `calls` holds its tool and arguments, and those of its current step."""

    lease: str
    calls: list[str]
    used: set[str] = field(default_factory=set)


@dataclass
class Request:
    action: Action
    lease: str
    calls: frozenset[str]
    expires: float
    screen: Listing
    picture: bytes
    words: str
    """The action as the owner is shown it."""
    answer: bool | None = None
    held: bool = False
    """It outlasts other gestures, as the owner is being asked on this very phone."""

    def is_of(self, asker: Asker) -> bool:
        return self.lease == asker.lease and not self.calls.isdisjoint(asker.calls)


class Approvals:
    def __init__(self, clock: Clock, redact: Callable[[str], str]) -> None:
        self._clock, self._redact = clock, redact
        self._requests: dict[str, Request] = {}
        self.answer_with = "physiclaw approve"

    def require(self, action: Action, asker: Asker, screen: Screen) -> None:
        """Return only if the owner has approved this action, for this call and this screen."""
        live = {name: r for name, r in self.live().items() if r.action.covers(action)}
        if any(r.answer is False and r.action.resembles(action) for r in self.live().values()):
            raise ApprovalError(
                f"the owner refused: {action}",
                f"Do not try it again. The refusal stands for up to {LASTS_S // 60} minutes.",
            )
        ours = (name for name, r in live.items() if r.is_of(asker) and name not in asker.used)
        name = next(ours, "")
        if name and live[name].answer:
            live[name].held = False
            if not action.danger:
                # This one was asked only because of `policy.approve`. It is kept until the call
                # ends, as a risky press later in the call makes the whole call come again.
                asker.used.add(name)
                return
            self._requests.pop(name, None)
            if screen.still_shows(live[name].screen, action.at):
                return
            name = ""
        if not name:
            name = secrets.token_hex(3)
            self.withdraw(lambda r: r.is_of(asker), spare=asker.used)
            expires, calls = self._clock.now() + LASTS_S, frozenset(asker.calls)
            self._requests[name] = Request(
                action,
                asker.lease,
                calls,
                expires,
                screen.seen,
                screen.picture(),
                self._redact(str(action)),
            )
        raise ApprovalPendingError(
            name,
            f"approval pending: {action}",
            f"That was not done. Only the owner may answer, with `{self.answer_with} {name}` "
            f"within {LASTS_S // 60} minutes; then make the same call again.",
            [*map(self._redact, action.danger.amounts)] if action.danger else (),
            spends=action.spends,
        )

    def hold(self, lease: str, seconds: float) -> None:
        """Keep this lease's requests for so long from now."""
        for request in self.live().values():
            if lease and request.lease == lease and request.answer is not False:
                request.held, request.expires = True, self._clock.now() + seconds

    def withdraw(self, which: Callable[[Request], bool], spare: set[str] | None = None) -> None:
        """End these requests, approved or not. A refusal stands."""
        for name, request in self.live().items():
            if request.answer is not False and name not in (spare or ()) and which(request):
                self._requests.pop(name, None)

    def pending(self, answer: bool | None = None) -> dict[str, str]:
        return {n: self._redact(r.words) for n, r in self.live().items() if r.answer is answer}

    def answer(self, name: str, yes: bool) -> None:
        if not (request := self.live().get(name)) or request.answer is not None:
            recovery = "It was answered, has lapsed, or ended with the call that made it."
            raise ApprovalError("no such request is pending", recovery)
        request.answer = yes

    def take_back(self, name: str) -> None:
        """The owner's refusal."""
        if (request := self.live().get(name)) and request.answer is False:
            self._requests.pop(name, None)

    def live(self) -> dict[str, Request]:
        for name, request in list(self._requests.items()):
            if request.expires < self._clock.now():
                self._requests.pop(name, None)
        return dict(self._requests)


def with_approval(call: Callable[[], T], get_answer: Callable[[ApprovalPendingError], object]) -> T:
    """Make a call again each time that `get_answer` has got an answer. It raises if it cannot."""
    for _ in range(_MOST_ASKED):
        try:
            return call()
        except ApprovalPendingError as pending:
            get_answer(pending)
    return call()
