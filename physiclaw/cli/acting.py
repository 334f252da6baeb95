"""The tools, as one-shot commands."""

from __future__ import annotations

import json
import re
from typing import Annotated, Any

import typer

from physiclaw.cli.options import AsJson, running_server
from physiclaw.control.gate import parse
from physiclaw.control.result import Result
from physiclaw.errors import PhysiclawError

TargetText = Annotated[
    str, typer.Argument(metavar="TARGET", help="A label, an @id, or a box: left,top,right,bottom.")
]
_NUMBER = r"\s*[-+]?(?:\d*\.?\d+(?:e[-+]?\d+)?|\d+\.|nan|inf)\s*"


def target_arguments(text: str) -> dict[str, Any]:
    if re.fullmatch(r"@[0-9]{1,9}", text):
        return {"id": int(text[1:])}
    numbers = text.strip().removeprefix("[").removesuffix("]")
    # "1,299" is a price; anything in brackets, or four numbers, is meant as a box.
    commas = "*" if text.strip().startswith("[") and "," in text else "{3}"
    if re.fullmatch(rf"{_NUMBER}(?:,{_NUMBER}){commas}", numbers, re.IGNORECASE):
        return {"bbox": [float(number) for number in numbers.split(",")]}
    return {"label": text}


def _call(tool: str, arguments: dict[str, Any]) -> Result:
    parse(tool, arguments)  # bad input is refused before any device is opened
    if server := running_server():
        try:
            return server.call(tool, arguments)
        except KeyboardInterrupt:
            server.request("POST", "stop")
            raise
    from physiclaw.cli.wiring import wire
    from physiclaw.settings import load_settings, user_dir

    if not (user_dir() / "profile.json").exists():
        raise PhysiclawError(
            "profile",
            f"no server is running, and there is no calibration profile in {user_dir()}",
            "With a rig, run `physiclaw calibrate`. Without one, start `physiclaw serve --sim`.",
        )
    with wire(load_settings(), user_dir()) as wired:
        wired.rig.start()
        try:
            return wired.gate.call(tool, arguments)
        except KeyboardInterrupt:
            wired.rig.stop()
            raise


def run_tool(tool: str, arguments: dict[str, Any], as_json: bool) -> None:
    result = _call(tool, arguments)
    print(json.dumps(result.to_json()) if as_json else result.text)


def peek(as_json: AsJson = False) -> None:
    run_tool("peek", {}, as_json)


def screenshot(as_json: AsJson = False) -> None:
    run_tool("screenshot", {}, as_json)


def tap(target: TargetText, as_json: AsJson = False) -> None:
    run_tool("tap", target_arguments(target), as_json)
