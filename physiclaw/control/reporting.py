"""From a call that has ended to its result or its error, and to its entry in the journal."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from physiclaw.control.contract import ActiveContract
from physiclaw.control.observer import Observer
from physiclaw.control.performer import Performed
from physiclaw.control.result import NEW_LISTING, SAME_LISTING, Result, in_words
from physiclaw.control.state import GateState
from physiclaw.control.tools import Done
from physiclaw.control.views import View
from physiclaw.errors import ApprovalPendingError, OutOfTimeError, PhysiclawError
from physiclaw.journal.entry import PRIVATE, JournalEntry, JournalStep
from physiclaw.journal.pictures import PictureStore
from physiclaw.listing import Box, Diff, Listing
from physiclaw.listing.diff import apart_from


@dataclass(frozen=True)
class CallReport:
    """What a call did."""

    state: GateState
    contract: ActiveContract | None
    heading: JournalEntry
    screen: Observer
    done: Sequence[Performed]
    target: Box | None
    parts: tuple[JournalStep, ...]
    has_secret: bool
    is_risky: bool

    def result(self, done: Done, corrections: Sequence[str]) -> Result:
        screen, state = self.screen, self.state
        previous, diff = state.views.get(), self._diff()
        view, instead = self._new_view(done)
        screen.mention_late_effect()
        last = self.done[-1] if self.done else None
        if last and last.gesture.why == "press" and not (last.effect.changed or self.has_secret):
            state.self_changes.unanswered = state.redact(str(last.gesture)), screen.seen
        change = diff or (previous and previous.seen.diff(screen.seen))
        result = Result(
            "",
            view.shown.elements,
            change.changed if change else None,
            view.name,
            desk_pt=screen.seen.desk_pt,
            screen=view.shown.screen,
            outcome=state.redact(done.outcome),
            gestures=len(self.done),
            diff=diff,
            notes=(*corrections, *screen.notes, *view.shown.notes),
            error=done.error and self._told(done.error),
            secret=screen.may_show_secret,
            risky=self.is_risky,
            doubtful=done.is_doubtful,
            opened=tuple(each.app for each in self.done if each.app),
            data=state.redact(done.data),
        )
        may_be_late = bool(last and state.self_changes.unanswered)
        return in_words(result, done.target, instead, may_be_late=may_be_late)

    def error(self, error: PhysiclawError) -> PhysiclawError:
        """A refusal that has looked gives the listing, so that the next call need not be a peek."""
        told, seen = self._told(error), self.screen.seen
        is_screens_doing = error.kind.flow_status == "failed" or isinstance(error, OutOfTimeError)
        if self.screen.first and is_screens_doing and not self.has_secret:
            text = str(replace(seen, notes=(*self.screen.notes, *seen.notes)))
            rows = [element.to_json() for element in seen.elements]
            told.listing = {
                "text": text,
                "elements": rows,
                "view": self._new_view(Done("", listing="always"))[0].name,
            }
        return told

    def entry(self, end: Result | PhysiclawError | None, pictures: PictureStore) -> JournalEntry:
        """With no `end`, a bug ended the call."""
        result, error = (end, end.error) if isinstance(end, Result) else (None, end)
        view = result.view if result else error.listing.get("view") if error else None
        entry = replace(self.heading, time=datetime.now(UTC), view=view)
        if entry.chat or entry.tool == PRIVATE:
            return entry
        entry, screen = replace(entry, error=error), self.screen
        if self.has_secret:
            return replace(entry, parts=self.parts or None)
        after = result.elements if result else screen.seen.elements
        entry = replace(entry, after=after, parts=self.parts or None)
        if result:
            entry = replace(entry, report=result.report, outcome=result.outcome)
            entry = replace(entry, changed=result.changed, diff=result.diff)
        if not self.done:
            return entry
        main = next((each for each in self.done if each.gesture.is_main), None)
        picture_before = (main or self.done[0]).picture_before
        return replace(
            entry,
            touched=tuple(each.gesture.at for each in self.done if each.gesture.at),
            mark=main.gesture.at if main else None,
            target=self.target,
            before=screen.first.elements if screen.first else (),
            pictures=(pictures.keep(picture_before), pictures.keep(screen.picture())),
        )

    def _new_view(self, done: Done) -> tuple[View, str | None]:
        """And what the reply says in place of its listing, if it leaves that out."""
        seen, shot = self.screen.seen, self.screen.screenshot
        view = View(
            secrets.token_hex(3), self.state.redact.listing(shot) if shot else seen, seen, shot
        )
        last = self.contract.view if self.contract else self.state.views.get()
        printed = last and (last.printed or last.shown)
        instead = None
        if done.listing != "always" and printed and view.same_rows_as(printed):
            instead = SAME_LISTING
        elif done.listing == "never":
            instead = NEW_LISTING
        if instead:
            view = replace(view, printed=printed or Listing(()))
        self.state.views.add(view)
        if self.contract:
            self.contract.view = view
        return view, instead

    def _diff(self) -> Diff | None:
        if len(self.done) == 1 or not (self.done and self.screen.first):
            return self.done[0].effect if self.done else None
        zones = self.state.self_changes.zones_away_from(*(each.gesture.at for each in self.done))
        diff = apart_from(self.screen.first.diff(self.screen.seen), zones)
        return replace(diff, flashed=tuple(e for each in self.done for e in each.effect.flashed))

    def _told(self, error: PhysiclawError) -> PhysiclawError:
        """As the caller is told it: with no secret, and with how far the call had got."""
        reason, recovery = self.state.redact([error.reason, error.recovery])
        if self.done and not isinstance(error, ApprovalPendingError):
            reason += gestures_made(len(self.done))
        told = error.reworded(reason, recovery)
        told.gestures, told.risky = len(self.done), self.is_risky
        return told


def gestures_made(count: int) -> str:
    return f" (gestures already made: {count})"
