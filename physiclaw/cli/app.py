"""The `physiclaw` command."""

from __future__ import annotations

import io
import json
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from physiclaw.cli import (
    acting,
    agent_commands,
    approving,
    calibrating,
    configuring,
    demo,
    doctor,
    flow_editing,
    flowing,
    hardware,
    job_commands,
    mcp,
    secret_commands,
    seeing,
    serving,
    skill_commands,
)
from physiclaw.cli.import_command import import_folder
from physiclaw.cli.options import DASHES, tell
from physiclaw.control.tools import EVERY_TOOL, PHONE_TOOLS
from physiclaw.errors import PhysiclawError, escaped
from physiclaw.files.home import put_in_order
from physiclaw.proxies import correct_environment

app = typer.Typer(
    help="Operate a real, unmodified phone with a camera and a pen-plotter arm.\n\n"
    "Start `serve --sim`, then `peek` to list the screen and `tap` what it shows.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"physiclaw {version('physiclaw')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


for command in (
    demo.demo, seeing.parse, calibrating.calibrate, agent_commands.run, agent_commands.watch,
    serving.serve, mcp.mcp, approving.approve, serving.status, serving.stop, serving.retry,
    doctor.doctor, configuring.config, agent_commands.tokens, calibrating.shortcuts,
):  # fmt: skip
    app.command()(command)
for tool in EVERY_TOOL.values():
    about = tool.description if tool.name in PHONE_TOOLS else f"Desktop: {tool.description}"
    app.command(tool.name, help=about, context_settings=DASHES)(acting.command(tool))
flowing.flow.command()(flow_editing.heal)
flowing.flow.command("import")(flow_editing.convert)
app.add_typer(flowing.flow, name="flow")
app.add_typer(job_commands.job, name="job")
app.command("import")(import_folder)
app.add_typer(hardware.arm, name="arm")
app.add_typer(secret_commands.secret, name="secret")
app.add_typer(skill_commands.skill, name="skill")
app.add_typer(hardware.firmware, name="firmware")
models = typer.Typer(help="The icon model.", no_args_is_help=True)
models.command()(seeing.install)
app.add_typer(models, name="models")


def _run() -> None:
    try:
        app(prog_name="physiclaw")
    except OSError as error:
        if not error.filename:
            raise
        reason = f"cannot use {error.filename}: {error.strerror}"
        recovery = "Check that it is yours to change, or set PHYSICLAW_DIR to a folder that is."
        raise PhysiclawError("storage", reason, recovery) from error


def _make_safe(stream: io.TextIOWrapper) -> None:
    """Any file's or screen's text may be printed: Chinese, whatever the locale, and escapes."""
    stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    write = stream.write
    stream.write = lambda text: write(escaped(text))  # type: ignore[method-assign]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            _make_safe(stream)
    correct_environment()
    if sys.argv[1:2] != ["stop"]:  # which waits for nothing
        put_in_order()
    try:
        _run()
    except PhysiclawError as error:
        if "--json" in sys.argv:
            status = {"status": "failed"} if "run" in sys.argv[1:3] else {}
            print(json.dumps({"error": error.reason, **error.to_json(), **error.listing, **status}))
        else:
            tell(error.with_listing)
        sys.exit(1)
    finally:
        put_in_order()
