"""`parse` and `models install`."""

from __future__ import annotations

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from physiclaw.cli.options import AsJson, tell
from physiclaw.errors import PhysiclawError
from physiclaw.settings import PlatformName

if TYPE_CHECKING:
    from physiclaw.settings import Settings
    from physiclaw.vision.parser import ScreenParser


def install(
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="A copy of the model's file.")
    ] = None,
    languages: Annotated[
        list[str] | None,
        typer.Option("--language", metavar="CODE", help="ar, el, hi, ko, ru, th or vi."),
    ] = None,
) -> None:
    """Download and check the icon model, or else the model that reads a language."""
    from physiclaw.settings import models_dir
    from physiclaw.vision import language_packs, weights

    codes = [code.strip().lower() for each in languages or () for code in each.split(",")]
    for code, entry in {code: language_packs.pack(code) for code in codes}.items():
        tell(f"Installing Tesseract's model for {entry['name']}. Its licence is Apache-2.0.")
        language_packs.install(models_dir(), code, source)
    if not codes:
        model = weights.manifest()
        tell(f"Installing {model['name']}. Its licence is {model['licence']}, not physiclaw's MIT.")
        weights.install(models_dir(), source)
    tell(f"Installed in {models_dir()}. A server that is running needs a restart.")


def load_parser(settings: Settings, *, fetch: bool = False) -> ScreenParser:
    """With `fetch`, a missing icon model is installed if the hub can be reached."""
    from physiclaw.settings import models_dir
    from physiclaw.vision import language_packs, weights
    from physiclaw.vision.parser import ScreenParser

    providers, why = settings.vision.providers, ""
    if fetch and not weights.installed(models_dir(), providers):
        try:
            install()
        except PhysiclawError as error:
            why = f" That failed just now: {error.reason}. To use a file, add `--from FILE`."
    if not (model := weights.installed(models_dir(), providers)):
        tell(weights.MISSING + why)
    languages = language_packs.installed(models_dir(), settings.vision.languages)
    return ScreenParser(model, providers, languages)


def parse(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...")],
    as_json: AsJson = False,
    draw: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each picture with its boxes drawn.")
    ] = None,
    platform: Annotated[
        PlatformName | None,
        typer.Option(case_sensitive=False, help="By default, `phone.platform`."),
    ] = None,
) -> None:
    """List what is in pictures of a screen."""
    from physiclaw.cli.platform_choice import phone_platform
    from physiclaw.files import write_atomically
    from physiclaw.settings import load_settings
    from physiclaw.vision.draw import draw as with_boxes
    from physiclaw.vision.pictures import encode, read_picture

    settings, parser, failed = load_settings(), None, False
    system = phone_platform(platform or settings.phone.platform)
    taken = {path.resolve() for path in images}
    for path in images:
        try:
            picture = read_picture(path)
        except PhysiclawError as error:  # one bad file does not cost the others their turn
            tell(json.dumps({"source": str(path), **error.to_json()}) if as_json else error)
            failed = True
            continue
        parser = parser or load_parser(settings)
        start = time.perf_counter()
        listing = system.recognise(parser.see(picture).listing, picture)
        seconds = round(time.perf_counter() - start, 3)
        if as_json:
            elements = [element.to_json() for element in listing.elements]
            row = {"source": str(path), "seconds": seconds, "elements": elements}
            print(
                json.dumps(row | ({"screen": listing.screen} if listing.screen else {})), flush=True
            )
        else:
            print(f"# {path}\n{listing}" if len(images) > 1 else listing, flush=True)
        if draw:
            # Neither an original nor an earlier drawing of the same name is overwritten.
            names = (
                f"{path.stem}-{n}.png" if n > 1 else f"{path.stem}.png"
                for n in range(1, len(taken) + 2)
            )
            target = next(
                place for name in names if (place := (draw / name).resolve()) not in taken
            )
            taken.add(target)
            write_atomically(target, encode(with_boxes(picture, listing)))
    if failed:
        raise typer.Exit(1)
