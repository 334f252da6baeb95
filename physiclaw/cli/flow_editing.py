"""`flow heal` and `flow import`."""

from __future__ import annotations

import difflib
from pathlib import Path
from typing import Annotated

import typer

from physiclaw.cli.acting import connected_tools
from physiclaw.cli.flowing import Inputs, ask_owner, conclude, input_values, show_step
from physiclaw.cli.options import Device, device_options, printable, tell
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
    from physiclaw.flows.reading import flow_named
    from physiclaw.flows.results import EXITS
    from physiclaw.flows.running import run_flow
    from physiclaw.tasks.healing import Healer

    settings, flow = load_settings(), flow_named(file)
    healer, values = Healer(model_at(choose(settings)), flow), flow.bound(input_values(inputs))
    with connected_tools(device) as tools:
        # No approval in advance holds: after a mended step, the page may be another.
        result = run_flow(flow, tools, values, ask=ask_owner, tell=show_step, mend=healer.mend)
    changes = healer.changes()
    for path, (old, new) in changes.items():
        name = str(path)
        lines = difflib.unified_diff(old.splitlines(), new.splitlines(), name, name, lineterm="")
        print("\n".join(map(printable, lines)))
        if write and not result.error:
            write_atomically(path, new.encode())
    if result.error:
        conclude(result)
        tell("The flow still fails, so nothing was written. A check is never healed.")
    elif changes:
        tell("Written." if write else "With this it passes. Read it, then apply it or add --write.")
    else:
        tell("It passes as it is.")
    raise typer.Exit(EXITS[result.status].code)


def convert(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    app: Annotated[
        str, typer.Option(metavar="NAME", help="The app's name on the home screen.")
    ] = "",
    ids: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What shows for each id: maestro-ids.yml.")
    ] = None,
) -> None:
    """Convert Maestro flows and their sub-flows, each to a NAME.flow.yaml beside it."""
    from physiclaw.flows.maestro import convert_files
    from physiclaw.flows.maestro_ids import Ids

    written, problems = convert_files(files, app, Ids(ids or files[0].with_name("maestro-ids.yml")))
    for out, each in written.items():
        print(printable(f"{out}: {each.commands - len(each.problems)} of {each.commands} commands"))
    for problem in problems:
        tell(printable(problem))
    raise typer.Exit(bool(problems))
