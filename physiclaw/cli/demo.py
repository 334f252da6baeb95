"""`demo`: the whole loop on the twin."""

from __future__ import annotations

import io
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from physiclaw.errors import PhysiclawError
from physiclaw.settings import PlatformName

if TYPE_CHECKING:
    from physiclaw.cli.wiring import Wired
    from physiclaw.control.result import Result
    from physiclaw.sim.twin import Twin
    from physiclaw.vision.pictures import Picture

_HEIGHT, _FRAME_S, _PAUSE_S, _NOISE_LEVELS = 560, 0.1, 1.6, 9


class _Film:
    """The camera's view, beside the latest listing drawn on the rectified screen."""

    def __init__(self, twin: Twin) -> None:
        self._twin = twin
        self._frames: list[tuple[Picture, float]] = []
        self._listed: Picture | None = None
        self.caption = ""
        self.rolling = True

    def roll(self) -> None:
        last = None
        while self.rolling:
            self._twin.clock.sleep(_FRAME_S)
            moment = self._twin.observe()
            if (moment.pose, moment.display) != last:
                last = moment.pose, moment.display
                self._shoot(_FRAME_S)

    def hold(self, listed: Picture) -> None:
        self._listed = listed
        self._shoot(_PAUSE_S)

    def _shoot(self, seconds: float) -> None:
        import cv2
        import numpy as np

        from physiclaw.vision.pictures import scaled

        if self._listed is None:
            return
        twin = self._twin
        raw = np.rot90(twin.webcam.expose(twin.observe()), -round(twin.spec.roll_deg / 90))
        both = np.hstack([scaled(part, _HEIGHT / len(part)) for part in (raw.copy(), self._listed)])
        frame = cv2.copyMakeBorder(both, 0, 36, 0, 0, cv2.BORDER_CONSTANT, value=(30, 30, 30))
        cv2.putText(
            frame, f"twin $ {self.caption}", (12, _HEIGHT + 24), 0, 0.6, [255] * 3, 1, cv2.LINE_AA
        )
        self._frames.append((frame, seconds))

    def gif(self) -> bytes:
        import cv2
        import numpy as np
        from PIL import Image

        # Sensor noise would make every pixel of every frame new, and the file ten times the size.
        steady = [self._frames[0][0]]
        for frame, _ in self._frames[1:]:
            moved = cv2.absdiff(frame, steady[-1]).max(axis=2, keepdims=True) > _NOISE_LEVELS
            steady.append(np.where(moved, frame, steady[-1]))
        palette = Image.fromarray(np.hstack(steady[::6])[..., ::-1]).quantize(255)
        first, *rest = (
            Image.fromarray(frame[..., ::-1]).quantize(palette=palette, dither=Image.Dither.NONE)
            for frame in steady
        )
        file, durations = io.BytesIO(), [round(seconds * 1000) for _, seconds in self._frames]
        first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
        return file.getvalue()


def _step(wired: Wired, film: _Film, command: str, tool: str, **arguments: Any) -> Result:
    from physiclaw.vision.draw import draw
    from physiclaw.vision.pictures import decode, scaled

    film.caption = f"physiclaw {command}"
    print(f"\n$ {film.caption}", flush=True)
    result = wired.gate.call(tool, arguments)
    print(result.text, flush=True)
    picture = decode(wired.body.jpeg(), "the screen")
    film.hold(draw(scaled(picture, _HEIGHT / len(picture)), result.listing))
    return result


def demo(
    animation: Annotated[
        Path, typer.Option(metavar="FILE.gif", help="Where to save what the camera saw.")
    ] = Path("demo.gif"),
    platform: Annotated[PlatformName, typer.Option(case_sensitive=False)] = "ios",
) -> None:
    """Calibrate the twin, open Settings and flip a switch. It needs no hardware and no key."""
    from physiclaw.cli.seeing import load_parser
    from physiclaw.cli.wiring import wire
    from physiclaw.files import write_atomically
    from physiclaw.settings import load_settings
    from physiclaw.sim.spec import RigSpec
    from physiclaw.sim.twin import Twin

    settings, twin = load_settings(), Twin(RigSpec.from_seed(0, platform))
    parser, film = load_parser(settings, fetch=True), _Film(twin)
    with (
        tempfile.TemporaryDirectory() as folder,
        wire(settings, twin, Path(folder), parser=lambda: parser) as wired,
    ):
        option = "--sim-platform android" if twin.is_android else "--sim"
        print(f"$ physiclaw calibrate {option}", flush=True)
        wired.start(lambda message: print(message.replace(folder + "/", ""), flush=True))
        twin.clock.spawn("film", film.roll)
        _step(wired, film, "peek", "peek")
        listing = _step(wired, film, "tap Settings", "tap", label="Settings").listing
        if switch := listing.switch_beside("Airplane Mode"):
            _step(wired, film, f"tap @{switch.id}", "tap", id=switch.id)
        film.rolling = False
    if not twin.ios.switches["Airplane Mode"]:
        raise PhysiclawError("demo", "the twin's switch did not flip", "Please report this.")
    write_atomically(animation, film.gif())
    print(f"\nThe twin's Airplane Mode is on. What its camera saw is in {animation}.")
