"""What the glass shows at one instant."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from physiclaw.sim.ios.painting import Image, Painting

BUTTON_RADIUS_PT = 28


@dataclass(frozen=True, eq=False)
class Display:
    """`content`, part of the way through a change from `before`, under the AssistiveTouch button.

    The button is in pixels. It is not part of `content`, so screenshots leave it out.
    """

    content: Painting
    button: tuple[int, int, int] | None
    button_opacity: float
    caret: tuple[int, int, int, int] | None = None
    before: Painting | None = None
    progress: float = 1.0
    slide_px: float = 0.0
    """How far the content moves up during the change; with 0 it fades in."""

    def picture(self) -> Image:
        content = self.content.pixels
        if self.before is None:
            picture = content.copy()
        elif self.slide_px:
            # Inertia: fast at first, then a long glide.
            to_go = round(self.slide_px * (1 - self.progress) ** 2)
            picture = np.roll(content, to_go, axis=0)
        else:
            picture = cv2.addWeighted(
                content, self.progress, self.before.pixels, 1 - self.progress, 0
            )
        if self.caret:
            cv2.rectangle(picture, self.caret, (255, 122, 0), cv2.FILLED)
        if not self.button:
            return picture
        x, y, radius = self.button
        patch = picture[y - radius : y + radius + 1, x - radius : x + radius + 1]
        drawn = patch.copy()
        for share, grey in ((1.0, 40), (0.72, 120), (0.5, 235)):
            cv2.circle(drawn, (radius, radius), round(radius * share), [grey] * 3, -1, cv2.LINE_AA)
        patch[:] = cv2.addWeighted(drawn, self.button_opacity, patch, 1 - self.button_opacity, 0)
        return picture
