"""`flow check`, `run`, `record` and `schema`."""

from __future__ import annotations

import json
import sys
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from physiclaw.cli.approving import ask
from physiclaw.cli.connecting import connected
from physiclaw.cli.options import AsJson, Device, device_options, printable, tell
from physiclaw.errors import FlowError, PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.journal.history import RunHistory
from physiclaw.journal.log import device_folders
from physiclaw.journal.pictures import PictureStore
from physiclaw.settings import load_settings, user_dir

if TYPE_CHECKING:
    from physiclaw.flows.outcome import Outcome, Taken
    from physiclaw.flows.steps import Flow

flow = typer.Typer(help="Scripts that replay with no model.", no_args_is_help=True)
Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="A path, a folder, or a saved flow's name.")
]
Inputs = Annotated[list[str] | None, typer.Option("--input", metavar="NAME=VALUE")]


def flow_named(path: Path) -> Flow:
    from physiclaw.flows.reading import load, saved_flows
    from physiclaw.flows.running import slug

    saved = (each for each in saved_flows() if slug(each.name.split(".")[0]) == slug(str(path)))
    return load(path if path.exists() else next(saved, path))


def _paths(files: list[Path]) -> list[Path]:
    from physiclaw.flows.suites import files_in

    return [path for each in files for path in (files_in(each) if each.is_dir() else [each])]


def input_values(pairs: list[str] | None) -> dict[str, str]:
    if bad := [pair for pair in pairs or () if "=" not in pair]:
        raise FlowError(f"--input {bad[0]} has no value", "Write NAME=VALUE.")
    return {name.strip().lower(): value for name, value in (p.split("=", 1) for p in pairs or ())}


@flow.command()
def check(files: Files) -> None:
    """Find mistakes, with file and line. Nothing moves."""
    from physiclaw.flows.advance import outdated

    mistakes, approved = 0, load_settings().flows.approved
    for path in _paths(files):
        try:
            loaded = flow_named(path)
        except PhysiclawError as error:
            tell(error)
            mistakes += 1
            continue
        print(printable(f"{loaded.path}: ok, {len(list(loaded.walk()))} steps, hash {loaded.hash}"))
        for warning in outdated(loaded, approved):
            tell(printable(f"Warning: {warning}"))
    raise typer.Exit(2 if mistakes else 0)


def show_step(taken: Taken) -> None:
    tell(printable(f"{taken.verdict:8} {taken.step}"))


def ask_owner(question: str) -> bool | None:
    return ask(question) if sys.stdin.isatty() else None


@flow.command()
@device_options()
def run(
    device: Device,
    files: Files,
    inputs: Inputs = None,
    table: Annotated[
        Path | None, typer.Option("--inputs", metavar="FILE.csv", help="Run once for each row.")
    ] = None,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", help="Only flows with one of these tags.")
    ] = None,
    skipped_tags: Annotated[
        list[str] | None, typer.Option("--exclude-tag", help="No flow with one of these.")
    ] = None,
    retries: Annotated[
        int, typer.Option(min=0, max=5, help="Run a failed flow again. If it passes, it is flaky.")
    ] = 0,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a report, with pictures.")
    ] = None,
    film: Annotated[
        Path | None, typer.Option(metavar="FILE.gif", help="Write a film of the steps.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run flows. Exits with 0 passed, 1 failed, 2 bad flow, 3 not approved or 4 rig fault."""
    from physiclaw.flows import reports, suites
    from physiclaw.flows.film import film as film_of
    from physiclaw.flows.outcome import VERDICTS, Outcome
    from physiclaw.flows.running import run_flow, with_retries

    outcomes: list[Outcome] = []
    with ExitStack() as stack:
        try:
            flows = suites.tagged(
                list(map(flow_named, _paths(files))), tags or (), skipped_tags or ()
            )
            cases, approved = (
                suites.cases(flows, input_values(inputs), table),
                load_settings().flows.approved,
            )
            tools, stop = stack.enter_context(connected(device))
        except PhysiclawError as error:
            cases, film = [], None
            outcomes = [Outcome(str(path), error=error) for path in files]
            conclude(outcomes[0], as_json)
        for each, given in cases:
            how: dict[str, Any] = {
                "ask": ask_owner,
                "pictures": bool(html or film),
                "tell": show_step,
            }
            try:
                outcome = with_retries(
                    partial(run_flow, each, tools, given, approved, **how), retries
                )
            except KeyboardInterrupt:
                stop()
                raise
            outcomes.append(outcome)
            conclude(outcome, as_json)
            if not html:
                _save_pictures(outcome)
    if len(cases) > 1:
        counts = Counter("flaky" if each.is_flaky else each.status for each in outcomes)
        tell(", ".join(f"{count} {status}" for status, count in counts.items()))
    for path, report in ((junit, reports.junit), (html, reports.html), (film, film_of)):
        try:
            if path:
                write_atomically(path, report(outcomes))
        except PhysiclawError as error:
            tell(error)
            raise typer.Exit(VERDICTS["fault"].exit_code) from None
    raise typer.Exit(max(VERDICTS[outcome.status].exit_code for outcome in outcomes))


def _save_pictures(outcome: Outcome) -> None:
    """Those of its `picture` steps, as there is no report to hold them."""
    from physiclaw.flows.running import slug

    for taken in outcome.taken:
        if taken.step.kind == "picture" and taken.picture:
            path = Path("pictures", slug(outcome.name), f"{slug(taken.report)}.jpg")
            try:
                write_atomically(path, taken.picture)
                tell(f"Saved {path}")
            except PhysiclawError as error:
                tell(error)


def conclude(outcome: Outcome, as_json: bool = False) -> None:
    if as_json:
        print(json.dumps(outcome.to_json()), flush=True)
        return
    if outcome.error:
        tell("\n".join(map(printable, outcome.explained().split("\n"))))
    print(
        printable(f"{'flaky' if outcome.is_flaky else outcome.status}: {outcome.name}"), flush=True
    )
    for taken in outcome.taken:
        if taken.step.kind == "read" and taken.verdict == "ok":
            print(printable(taken.report))


@flow.command()
def record(
    run: Annotated[
        str | None, typer.Argument(help="A run's name. By default, the latest task or sitting.")
    ] = None,
    name: Annotated[str, typer.Option(help="The flow's name. By default, the task's goal.")] = "",
    last: Annotated[int, typer.Option(min=1, metavar="N", help="Only the last N steps.")] = 200,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default, among the saved flows.")
    ] = None,
) -> None:
    """Turn a task that succeeded, or what you did by hand, into a flow with checks."""
    from physiclaw.flows import recorder

    every = (each for folder in device_folders(user_dir()) for each in RunHistory(folder).runs())
    known = [each for each in every if each.step_count and not each.name.startswith("flow-")]
    known.sort(key=lambda each: each.last_time)
    if not (chosen := [each for each in known if run in (None, each.name)]):
        latest = ", ".join(each.name for each in known[-5:]) or "none: tap something first"
        raise FlowError("the journal has no such run", f"The latest are {latest}.")
    found = chosen[-1]
    verdict = found.verdict(user_dir())
    if verdict and verdict.get("status") != "succeeded":
        reason = f"task {found.name} did not succeed"
        raise FlowError(reason, "Name one that did, or tick its steps in the console.")
    name = name.strip() or verdict.get("goal") or (out.name.split(".")[0] if out else found.name)
    text = recorder.record(name, found.steps(-last), PictureStore(found.folder))
    path = recorder.save(name, text, out)
    print(text, end="")
    tell(f"Saved as {path}")


@flow.command()
def schema() -> None:
    """Print the JSON Schema of a flow."""
    from physiclaw.flows.schema import schema

    print(json.dumps(schema(), indent=1))
