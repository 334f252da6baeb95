"""Find the board: in a frame, to fit the camera. Then place the page on the screen."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from physiclaw.bridge.page import Page, PageSize
from physiclaw.calibration.geometry import Affine, CameraMap, Points, distances
from physiclaw.calibration.patterns import Board
from physiclaw.calibration.probe import page_corners
from physiclaw.camera import quality
from physiclaw.errors import PhysiclawError
from physiclaw.vision.pictures import Picture, grey, scaled

_FEWEST_CORNERS = 12
# Of the screen: a browser rounds its sizes by less than this.
_ROUNDING = 0.01
# The floating button hides a few corners. Many more missing would leave part of the fit a guess.
_LEAST_SHARE = 0.8
# Under glare, more than this share of the board clips, or its black squares are above this level.
_GLARE_SHARE, _GLARE_BLACK = 0.3, 110
# A corner is left out of the fit if it is off by this much, and by this many times the median.
_OUTLIER_MM, _OUTLIER_TIMES = 0.06, 3


def out_of_frame() -> PhysiclawError:
    return PhysiclawError(
        "calibration",
        "the screen is partly out of frame",
        "Raise or turn the camera until it sees the whole phone, with room to spare.",
    )


def _unseen(frame: Picture) -> PhysiclawError:
    middle = frame[len(frame) // 4 : -len(frame) // 4, frame.shape[1] // 4 : -frame.shape[1] // 4]
    judged = quality.Quality.of(scaled(middle, 480 / middle.shape[1]))
    if judged.clipped > _GLARE_SHARE:
        return PhysiclawError("calibration", "glare hides the board", quality.GLARE)
    if judged.blurred:
        return PhysiclawError("calibration", "the camera is out of focus", quality.BLURRED)
    return PhysiclawError(
        "calibration",
        "the camera does not see the board on the phone",
        "Point it at the phone, turn the brightness up, and check the setting `camera.name`.",
    )


def fit_camera(
    frame: Picture, board: Board, page: PageSize, to_mm: Affine
) -> tuple[CameraMap, Points]:
    """The camera's map, and the page corners that it was fitted to."""
    pixels, seen = board.find(frame)
    if len(seen) < _FEWEST_CORNERS or np.ptp(seen, axis=0).min() < 1:
        raise _unseen(frame)
    size = frame.shape[1], frame.shape[0]
    camera = CameraMap.fit(size, pixels, to_mm(seen))
    errors = distances(camera.to_mm(pixels), to_mm(seen))
    good = errors < max(_OUTLIER_MM, _OUTLIER_TIMES * float(np.median(errors)))
    camera = CameraMap.fit(size, pixels[good], to_mm(seen[good]))
    if not camera.sees(to_mm(page_corners(page))):
        raise out_of_frame()
    if len(seen) < _LEAST_SHARE * len(board.corners):
        missing = [corner for corner in board.corners if distances(seen, corner).min() > 1]
        # Around a corner two squares are black, unless a reflection lies on them.
        levels = grey(frame)
        blacks = [
            levels[max(0, y - 8) : y + 9, max(0, x - 8) : x + 9].min()
            for x, y in camera.to_pixels(to_mm(missing)).astype(int).tolist()
        ]
        if np.median(blacks) > _GLARE_BLACK:
            raise PhysiclawError("calibration", "glare hides part of the board", quality.GLARE)
        if (error := _unseen(frame)).recovery == quality.BLURRED:
            raise error
        raise PhysiclawError(
            "calibration",
            "something hides part of the board",
            "Clear the camera's view of the phone, and check that the parked arm is out of it.",
        )
    return camera, seen[good]


def place_page(screenshot: Picture, board: Board) -> Affine:
    """From the page's pixels to fractions of the screen."""
    pixels, seen = board.find(screenshot)
    if len(seen) < len(board.corners) / 2:
        raise PhysiclawError(
            "calibration",
            "the uploaded picture does not show the page as it is now",
            "Check that the Shortcut uploads the screenshot it has just taken, whole.",
        )
    # OpenCV counts from the middle of the first pixel, and the screen from its corner.
    return Affine.fit(seen, (pixels + 0.5) / screenshot.shape[1::-1])


def place_page_by_touches(page: Page, size: PageSize) -> Affine:
    """As `place_page`, with no screenshot. Chrome gives each touch's place on the screen too."""
    with suppress(ValueError):  # there are too few
        fit = Affine.fit([at for at, _ in page.on_screen], [at for _, at in page.on_screen])
        (left, top), _, (right, bottom), _ = fit(page_corners(size))
        # A browser that only repeats the place on the page leaves no room for the status bar.
        if max(abs(left), abs(right - 1), bottom - 1) < _ROUNDING < top:
            return fit
    raise PhysiclawError(
        "calibration",
        "the browser does not say where its page lies on the screen",
        "Open it in Chrome, with no zoom and no split screen. For an iPhone, set `phone.platform`.",
    )
