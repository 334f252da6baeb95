"""Options and habits that several commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, errors included.")]
Port = Annotated[int, typer.Option(min=1, max=65534, help="The phone's routes are on the next.")]
_DEVICE_OPTIONS = {
    "sim": (bool, "", "Use the twin instead of a real rig."),
    "sim_seed": (int | None, "N", "A different twin. Implies --sim."),
    "sim_screen": (Path | None, "IMAGE", "The twin's phone shows this picture. Implies --sim."),
    "sim_url": (str | None, "URL", "The twin's phone shows this page in Chromium. Implies --sim."),
    "sim_language": (Literal["en", "zh"], "", "The language of the twin's phone. Implies --sim."),
    "sim_platform": (Literal["ios", "android"], "", "The twin's phone. Android implies --sim."),
    "sim_whole_page": (
        bool,
        "",
        "The page of --sim-url is the whole phone, bars and keyboard too.",
    ),
    "desktop": (bool, "", "Use this computer's screen, mouse and keyboard."),
}
DelegateOnly = Annotated[
    bool,
    typer.Option("--delegate-only", help="Offer callers only the task calls and a screen capture."),
]
# Lets a negative number, or a label that starts with a dash, through as an argument.
DASHES = {"ignore_unknown_options": True}


@dataclass(frozen=True)
class Device:
    """What the options ask for. With none of them, it is the real rig."""

    sim: bool = False
    sim_seed: int | None = None
    sim_screen: Path | None = None
    sim_url: str | None = None
    sim_language: Literal["en", "zh"] = "en"
    sim_platform: Literal["ios", "android"] = "ios"
    sim_whole_page: bool = False
    sim_set_up: bool = False
    desktop: bool = False

    def __post_init__(self) -> None:
        if self.is_twin and self.desktop:
            raise typer.BadParameter("the twin is a phone: give --sim or --desktop, not both")
        if self.sim_screen and self.sim_url is not None:
            raise typer.BadParameter("give --sim-screen or --sim-url, not both")
        if self.sim_whole_page and self.sim_url is None:
            raise typer.BadParameter("--sim-whole-page needs --sim-url")

    @property
    def is_particular_twin(self) -> bool:
        shows = self.sim_screen or self.sim_url is not None
        return bool(
            self.sim_seed or shows or self.sim_language != "en" or self.sim_platform != "ios"
        )

    @property
    def is_twin(self) -> bool:
        return self.sim or self.sim_set_up or self.sim_seed is not None or self.is_particular_twin


def with_parameters(command: Callable[..., None], parameters: list[Parameter]) -> None:
    """Tell typer what a command takes, where that is worked out."""
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}


def device_options(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command these options, or all of them, in place of its `device` parameter."""
    names = names or tuple(_DEVICE_OPTIONS)

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            command(Device(**{name: given.pop(name) for name in names}), **given)

        _, *parameters = signature(command, eval_str=True).parameters.values()
        for name in names:
            kind, metavar, about = _DEVICE_OPTIONS[name]
            flag, least = f"--{name.replace('_', '-')}", 0 if name == "sim_seed" else None
            option = typer.Option(flag, metavar=metavar or None, min=least, help=about)
            added = Parameter(name, Parameter.KEYWORD_ONLY, default=getattr(Device, name))
            parameters.append(added.replace(annotation=Annotated[kind, option]))
        with_parameters(run, parameters)
        return run

    return decorate


def tell(message: object) -> None:
    print(message, file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)
