"""`flow heal` and `flow import`."""

from __future__ import annotations

import difflib
from pathlib import Path
from typing import Annotated

import typer

from physiclaw.cli.connecting import connected
from physiclaw.cli.flowing import Inputs, ask_owner, conclude, flow_named, input_values, show_step
from physiclaw.cli.options import Device, device_options, printable, tell
from physiclaw.errors import FlowError, PhysiclawError
from physiclaw.files import write_atomically
from physiclaw.settings import load_settings


@device_options()
def heal(
    device: Device,
    file: Path,
    inputs: Inputs = None,
    write: Annotated[bool, typer.Option("--write", help="Apply it, if the flow passed.")] = False,
) -> None:
    """Run a flow, have the model find controls that were renamed or moved, and print a diff."""
    from physiclaw.brain.providers import choose, model_at
    from physiclaw.flows.outcome import VERDICTS
    from physiclaw.flows.running import run_flow
    from physiclaw.tasks.healing import Healer

    settings, flow = load_settings(), flow_named(file)
    healer, values = Healer(model_at(choose(settings)), flow), flow.bound(input_values(inputs))
    with connected(device) as (tools, stop):
        try:
            # No approval in advance holds: after a mended step, the page may be another.
            outcome = run_flow(flow, tools, values, ask=ask_owner, tell=show_step, mend=healer.mend)
        except KeyboardInterrupt:
            stop()
            raise
    changes = healer.changes()
    for path, (old, new) in changes.items():
        lines = difflib.unified_diff(
            old.splitlines(), new.splitlines(), str(path), str(path), lineterm=""
        )
        print("\n".join(map(printable, lines)))
        if write and not outcome.error:
            write_atomically(path, new.encode())
    if outcome.error:
        conclude(outcome)
        tell("The flow still fails, so nothing was written. A check is never healed.")
    elif changes:
        tell("Written." if write else "With this it passes. Read it, then apply it or add --write.")
    else:
        tell("It passes as it is.")
    raise typer.Exit(VERDICTS[outcome.status].exit_code)


def convert(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    app: Annotated[
        str, typer.Option(metavar="NAME", help="The app's name on the home screen.")
    ] = "",
) -> None:
    """Convert Maestro flows and their sub-flows, each to a NAME.flow.yaml beside it."""
    from physiclaw.flows.maestro import Converter, converted_name
    from physiclaw.flows.reading import load

    waiting, done, written, problems = files[:], set(), [], []
    while waiting:
        if (path := waiting.pop(0)).resolve() in done:
            continue
        done.add(path.resolve())
        converter, out = Converter(path, app), path.with_name(converted_name(path))
        out = out if out != path else path.with_name(f"converted-{out.name}")
        try:
            text = converter.flow().encode()
            if out.exists() and out.read_bytes() != text:
                raise FlowError(f"{out} exists already, and is kept", "")
            write_atomically(out, text)
            written.append(out)
            converted = converter.commands - len(converter.problems)
            print(printable(f"{out}: {converted} of {converter.commands} commands"))
        except PhysiclawError as error:
            problems.append(error.reason)
        waiting += converter.sub_flows
        problems += [*converter.problems, *converter.notes]
    for out in written:
        try:
            load(out)
        except PhysiclawError as error:
            problems.append(error.reason)
    for problem in problems:
        tell(printable(problem))
    raise typer.Exit(bool(problems))
