"""How risky an action is, and the owner's approvals."""

from __future__ import annotations

import math
import re
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from physiclaw.clock import Clock
from physiclaw.errors import PhysiclawError
from physiclaw.listing import PHONE_PT, Listing, Rect, quote
from physiclaw.settings import PolicySettings

_PAYING = (
    r"(?<![a-z])(?:pay(?:ment|now)?|buy(?:now)?|purchase|check ?out|order ?now"
    r"|(?:place|confirm|submit) ?(?:your |my )?order)(?![a-z])"
    "|支付|付款|购买|下单|提交订单|结算|購買|結帳"
)
_GRAVER = (
    r"(?<![a-z])(?:subscribe|donate|top ?up|transfer|send ?money|withdraw"
    r"|delete(?:all)?|remove|erase|trash)(?![a-z])"
    "|充值|订阅|转账|转帐|汇款|提现|红包|删除|移除|抹掉|清空|注销|轉帳|刪除"
)
# A note that says "Buy milk" makes no purchase of the "New note" above it.
_ERRAND = re.compile(r"buy (?!(?:now|it|this|these|with|for|again)\b)[a-z ]+")
_ASSENT = re.compile(r"\b(?:ok(?:ay)?|yes|confirm|continue|accept|agree|proceed|get|submit|buy)\b")
_AMOUNT = re.compile(
    r"[$€£¥]\s?\d[\d,.]*|\d[\d,.]*\s?(?:元|[$€£]|usd|eur|gbp|cny|rmb)|\d[\d,]*\.\d\d\b"
)
# "Beside" reaches from a dialog's question to its buttons, in points.
_BESIDE_PT = 64
LASTS_S = 300


class Risk(IntEnum):
    NONE = 0
    LOW = 1
    MEDIUM = 2
    HIGH = 3
    NEVER = 4


class ApprovalPendingError(PhysiclawError):
    """The same call goes through once the owner has approved `approval`."""

    def __init__(self, approval: str, reason: str, recovery: str) -> None:
        super().__init__("approval", reason, recovery)
        self.approval = approval

    def to_json(self) -> dict[str, str]:
        return super().to_json() | {"approval": self.approval}


@dataclass(frozen=True)
class Action:
    """What the owner is asked about. Places are too unsteady to compare for equality."""

    what: str
    words: tuple[str, ...] = ()
    amounts: tuple[str, ...] = ()
    place: Rect | None = field(default=None, compare=False)
    size_pt: tuple[float, float] = field(default=PHONE_PT, compare=False)

    def __str__(self) -> str:
        others = [word for word in map(quote, self.words) if word not in self.what]
        beside = f", on or beside {', '.join(others)}" * bool(others)
        return f"{self.what}{beside}" + f", with {', '.join(self.amounts)} on the screen" * bool(
            self.amounts
        )

    def covers(self, other: Action) -> bool:
        here, there = self.place, other.place
        return self == other and (not (here and there) or _gap_pt(here, there, self.size_pt) < 8)


@dataclass
class Request:
    action: Action
    expires: float
    answer: bool | None = None
    picture: bytes = b""


def _gap_pt(a: Rect, b: Rect, size: tuple[float, float]) -> float:
    across = max(0, a.left - b.right, b.left - a.right) * size[0]
    return math.hypot(across, max(0, a.top - b.bottom, b.top - a.bottom) * size[1])


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def only_pays(action: Action) -> bool:
    """Whether its words are all of a purchase, and none of a transfer, subscription or deletion."""
    words = [_plain(word) for word in action.words]
    return bool(words) and all(re.search(_PAYING, w) and not re.search(_GRAVER, w) for w in words)


class Policy:
    def __init__(self, settings: PolicySettings, clock: Clock) -> None:
        self._clock, self._threshold = clock, Risk[settings.approve.upper()]
        self._risky = re.compile(
            "|".join([_PAYING, _GRAVER, *(re.escape(_plain(w)) for w in settings.words)])
        )
        self._requests: dict[str, Request] = {}
        self.answer_with = "physiclaw approve"

    def touch(self, what: str, place: Rect, listings: Sequence[Listing]) -> Action:
        """A touch of `place`, with the words that make it high risk if there are any."""
        texts = [element for listing in listings for element in listing.elements if element.label]
        size = listings[0].size_pt
        row = 13 / size[1]
        words = {
            e.label
            for e in texts
            if self._risky.search(_plain(e.label))
            and (
                _gap_pt(e.bbox, place, size) < _BESIDE_PT
                or (e.bbox.top < place.bottom + row and place.top - row < e.bbox.bottom)
            )
        }
        amounts = {m.replace(" ", "") for e in texts for m in _AMOUNT.findall(_plain(e.label))}
        on = [_plain(e.label) for e in texts if e.bbox.holds(place.x, place.y)]
        if (
            on
            and not amounts
            and all(len(t) > 2 and t.isascii() and not _ASSENT.search(t) for t in on)
        ):
            words = {word for word in words if not _ERRAND.fullmatch(_plain(word))}
        return Action(
            what, tuple(sorted(words)), tuple(sorted(amounts)) if words else (), place, size
        )

    def permit(self, risk: Risk, action: Action) -> None:
        """Return if the action may go ahead. An approval is used up by this."""
        if risk < self._threshold:
            return
        name = next((n for n, r in self.live().items() if r.action.covers(action)), None)
        if name is None:
            name = secrets.token_hex(3)
            self._requests[name] = Request(action, self._clock.now() + LASTS_S)
        if (answer := self._requests[name].answer) is None:
            raise ApprovalPendingError(
                name,
                f"approval pending: {action}",
                f"That was not done. Only the owner may answer, with `{self.answer_with} {name}` "
                f"within {LASTS_S // 60} minutes; then ask for the same action again.",
            )
        if not answer:
            raise PhysiclawError(
                "approval",
                f"the owner refused: {action}",
                f"Do not try it again. The refusal stands for up to {LASTS_S // 60} minutes.",
            )
        del self._requests[name]

    def give_back(self, risk: Risk, action: Action) -> None:
        """Undo the using up of an approval."""
        if risk >= self._threshold:
            self._requests[secrets.token_hex(3)] = Request(
                action, self._clock.now() + LASTS_S, True
            )

    def illustrate(self, name: str, picture: bytes) -> None:
        if request := self._requests.get(name):
            request.picture = picture

    def pending(self) -> dict[str, str]:
        return {name: str(r.action) for name, r in self.live().items() if r.answer is None}

    def answer(self, name: str, yes: bool) -> None:
        if name not in self.pending():
            raise PhysiclawError(
                "approval", "no such request is pending", "It was answered, or has lapsed."
            )
        self._requests[name].answer = yes

    def live(self) -> dict[str, Request]:
        now = self._clock.now()
        for name in [
            name for name, request in list(self._requests.items()) if request.expires < now
        ]:
            self._requests.pop(name, None)
        return dict(self._requests)
