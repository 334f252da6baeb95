"""From a call that has ended to its result, its error and its entry in the journal."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from physiclaw.control.arguments import Arguments
from physiclaw.control.call import ToolCall
from physiclaw.control.result import Result, in_words
from physiclaw.control.tools import Done
from physiclaw.errors import ApprovalPendingError, PhysiclawError, error_from_json
from physiclaw.journal.pictures import PictureStore
from physiclaw.listing import Diff, Listing
from physiclaw.listing.diff import apart_from


def result_of(call: ToolCall, done: Done) -> Result:
    screen, state = call.screen, call.state
    seen = screen.seen if screen.first else screen.look()
    previous, view = state.views.get(), state.views.add(seen, call.screenshot, state.redact)
    diff = call.effect if len(call.gestures) == 1 else None
    if call.gestures and screen.first and not diff:
        zones = state.self_changes.zones_away_from(*(gesture.at for gesture in call.gestures))
        diff = apart_from(screen.first.diff(seen), zones)
        diff = replace(diff, flashed=tuple(screen.flashed))
    call.mention_late_effect()
    last = call.gestures[-1] if call.gestures else None
    if last and last.why == "press" and call.effect == Diff() and not call.secret:
        state.self_changes.unanswered = state.redact(str(last)), seen
    change = diff or (previous and previous.seen.diff(seen))
    if call.contract:
        call.contract.view = view
    result = Result(
        "",
        view.shown.elements,
        change.changed if change else None,
        view.name,
        desk_pt=seen.desk_pt,
        screen=view.shown.screen,
        outcome=state.redact(done.outcome),
        gestures=len(call.gestures),
        diff=diff,
        notes=(*screen.take_corrections(), *screen.notes, *view.shown.notes),
        error=done.error and error_of(call, done.error),
        secret=call.may_show_secret,
        risky=call.risky,
    )
    return in_words(result, done.target, may_be_late=bool(last and state.self_changes.unanswered))


def with_listing(call: ToolCall, error: PhysiclawError) -> PhysiclawError:
    """A call that failed after its gestures has left a screen that its caller has not seen."""
    screen = call.screen
    told = error_of(call, error)
    if call.gestures and error.phase in ("target", "typing", "time", "phone") and not call.secret:
        view = call.state.views.add(screen.seen, None, call.state.redact)
        if call.contract:
            call.contract.view = view
        shown = replace(screen.seen, notes=(*screen.notes, *screen.seen.notes))
        told.listing = {"text": str(shown), "elements": _rows(shown), "view": view.name}
    return told


def error_of(call: ToolCall, error: PhysiclawError) -> PhysiclawError:
    """As the caller is told it: with no secret, and with how far the call had got."""
    reason, recovery = call.state.redact([error.reason, error.recovery])
    if call.gestures and not isinstance(error, ApprovalPendingError):
        reason += f" (gestures already made: {len(call.gestures)})"
    told = {"reason": reason, "recovery": recovery, "gestures": len(call.gestures)}
    told["risky"] = call.risky
    return error_from_json(error.to_json() | told)


def entry_heading(call: ToolCall, tool: str, arguments: Arguments) -> dict[str, Any]:
    """A secret that was typed as text is recorded by its name, so that a flow can type it."""
    if call.private:
        return {"tool": tool, "arguments": {}, "chat": True}
    given = arguments.model_dump(exclude_unset=True)
    name = next((n for n, value in call.secrets.items() if value == given.get("text")), None)
    if name and hasattr(arguments, "secret"):
        given |= {"text": None, "secret": name}
    run = {"run": call.contract.run} if call.contract else {}
    return {"tool": tool, "arguments": call.state.redact(given), **run}


def entry_of(
    call: ToolCall, result: Result | None, error: PhysiclawError | None, pictures: PictureStore
) -> dict[str, Any]:
    entry = call.entry | ({"view": result.view} if result else {})
    if error and not call.private:
        entry |= {"error": error.to_json()}
        entry |= {"view": error.listing["view"]} if error.listing else {}
    if call.secret or call.private:
        return entry
    if result:
        entry |= {"report": result.report, "outcome": result.outcome, "changed": result.changed}
        entry |= {"diff": result.diff.to_json()} if result.diff else {}
    entry["after"] = _rows(call.state.redact(call.screenshot) or call.screen.seen)
    entry |= {"mark": [round(each, 4) for each in call.mark]} if call.mark else {}
    entry |= {"parts": call.parts} if call.parts else {}
    if call.gestures:
        entry |= {
            "touched": [[round(each, 4) for each in g.at] for g in call.gestures if g.at],
            "target": call.aimed and [round(edge, 4) for edge in call.aimed.box],
            "before": _rows(call.screen.first),
            "pictures": [pictures.keep(each) for each in (call.picture_before, call.picture())],
        }
    return entry


def _rows(listing: Listing | None) -> list[dict[str, Any]]:
    return [element.to_json() for element in listing.elements] if listing else []
