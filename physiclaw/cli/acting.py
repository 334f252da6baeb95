"""The tools, as one-shot commands."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from physiclaw.cli.approving import ask
from physiclaw.cli.connecting import connected
from physiclaw.cli.options import AsJson, Device, with_parameters
from physiclaw.control.protocol import Tools
from physiclaw.control.result import Result
from physiclaw.control.targets import Target
from physiclaw.control.tools import EVERY_TOOL, Tool, parse
from physiclaw.errors import ApprovalPendingError, ArgumentError
from physiclaw.files import write_atomically
from physiclaw.policy.approvals import with_approval

TargetText = Annotated[
    str,
    typer.Argument(
        metavar="TARGET", help="A label, an @id, or left,top,right,bottom in screen fractions."
    ),
]
_PictureFile = Annotated[Path | None, typer.Option(metavar="FILE.jpg", help="Save the picture.")]
_MAY_BE_UNSET = {"hold": bool | None, "index": int | None}
_NUMBER = r"\s*[-+]?(?:\d*\.?\d+(?:e[-+]?\d+)?|\d+\.|nan|inf)\s*"


def target_arguments(text: str) -> dict[str, Any]:
    if re.fullmatch(r"@[0-9]{1,9}", text):
        return {"id": int(text[1:])}
    numbers = text.strip().removeprefix("[").removesuffix("]")
    # "1,299" is a price; four numbers, or any in brackets or from "0.", mean a box.
    commas = "*" if text.strip().startswith(("[", "0.")) and "," in text else "{3}"
    if re.fullmatch(rf"{_NUMBER}(?:,{_NUMBER}){commas}", numbers, re.IGNORECASE):
        return {"bbox": [float(number) for number in numbers.split(",")]}
    return {"label": text}


def _inner_target(text: str) -> object:
    """It has no options of its own, so all the fields of a target may be given in JSON."""
    with suppress(ValueError):
        if text.lstrip().startswith("{"):
            return json.loads(text)
    return target_arguments(text)


@contextmanager
def connected_tools(device: Device) -> Iterator[Tools]:
    """Ctrl-C is the emergency stop."""
    with connected(device) as (tools, stop):
        try:
            yield tools
        except KeyboardInterrupt:
            stop()
            raise


def _call(tool: str, arguments: dict[str, Any]) -> Result:
    def get_answer(pending: ApprovalPendingError) -> None:
        """At a terminal the owner is right here, so an approval is asked for on the spot."""
        if not sys.stdin.isatty():
            raise pending
        tools.answer(pending.approval, bool(ask(pending.reason)))

    parse(tool, arguments, EVERY_TOOL)  # bad input is refused before any device is opened
    with connected_tools(Device()) as tools:
        return with_approval(partial(tools.call, tool, arguments), get_answer)


def _parameters(tool: Tool) -> Iterator[tuple[str, Any, Any]]:
    """Each name, annotation and default. What is required is an argument; the rest are options."""
    fields = dict(tool.arguments.model_fields)
    if issubclass(tool.arguments, Target):
        # It may be left out for --switch and the like, unless another argument follows it.
        needed = any(field.is_required() for field in fields.values())
        yield "target", TargetText, Parameter.empty if needed else None
        fields = {name: f for name, f in fields.items() if name not in ("bbox", "label", "id")}
    for name, field in fields.items():
        kind = field.annotation if field.annotation in (bool, int, float) else str
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        about = f"{field.description or ''} {'|'.join(choices)}".strip()
        if name in _MAY_BE_UNSET:
            yield name, Annotated[_MAY_BE_UNSET[name], typer.Option(help=about)], None
        elif name == "image":
            yield name, _PictureFile, None
        elif field.is_required() or name in ("text", "label"):
            default = Parameter.empty if field.is_required() else None
            yield name, Annotated[str, typer.Argument(help=about)], default
        else:
            option = typer.Option(f"--{name.replace('_', '-')}", help=about)
            yield name, Annotated[kind, option], field.default
    yield "as_json", AsJson, False


def command(tool: Tool) -> Callable[..., None]:
    def run(as_json: bool, image: Path | None = None, **given: Any) -> None:
        arguments = {name: value for name, value in given.items() if value is not None}
        if "target" in arguments:
            arguments |= target_arguments(arguments.pop("target"))
        elif "bbox" in arguments:
            arguments["bbox"] = arguments["bbox"].strip("[] ").split(",")
        for key in {"actions", "fields"} & set(arguments):
            try:
                arguments[key] = json.loads(arguments[key])
            except ValueError as error:
                reason = f"the {key} are not JSON: {error}"
                raise ArgumentError(reason, f"See `physiclaw {tool.name} --help`.") from None
        for key in {"into", "at", "start", "end", "within"} & set(arguments):
            arguments[key] = _inner_target(arguments[key])
        result = _call(tool.name, arguments | ({"image": True} if image else {}))
        if image and result.image:
            write_atomically(image, result.image)
        print(json.dumps(result.to_json()) if as_json else result.text)
        raise typer.Exit(result.failed)

    parameters = [
        Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, annotation, default in _parameters(tool)
    ]
    with_parameters(run, parameters)
    return run
