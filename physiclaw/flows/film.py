"""A run as an animated picture: before and after each step, under the step's words."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Iterator, Sequence

from PIL import Image, ImageDraw, ImageFont

from physiclaw.errors import FlowError
from physiclaw.flows.results import FlowResult

_WIDTH, _CAPTION, _FRAME_MS = 360, 64, 900


def _frames(outcomes: Sequence[FlowResult]) -> Iterator[Image.Image]:
    font, size = ImageFont.load_default(14), None
    for outcome, taken in ((o, taken) for o in outcomes for taken in o.taken):
        for screen in (taken.before, taken.after):
            if not (screen and screen.image):
                continue
            picture = Image.open(io.BytesIO(screen.image))
            size = size or (_WIDTH, round(_WIDTH * picture.height / picture.width))
            failed = taken.verdict == "failed" and screen is taken.after
            frame = Image.new("RGB", (size[0], size[1] + _CAPTION), "#a01818" if failed else "#222")
            frame.paste(picture.resize(size), (0, _CAPTION))
            verdict = taken.verdict if screen is taken.after else "next"
            lines = [outcome.name[:48], *textwrap.wrap(f"{verdict}: {taken.step}", 48)[:2]]
            ImageDraw.Draw(frame).multiline_text((8, 5), "\n".join(lines), "white", font)
            yield frame


def film(outcomes: Sequence[FlowResult]) -> bytes:
    """A GIF."""
    frames = _frames(outcomes)
    if not (first := next(frames, None)):
        raise FlowError("there is no picture to make a film of", "See the steps above.")
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=frames, duration=_FRAME_MS, loop=0)
    return gif.getvalue()
