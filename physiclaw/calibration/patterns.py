"""The pictures that calibration shows on the phone, and how to find them again."""

from __future__ import annotations

import random
from collections.abc import Sequence

import cv2
import numpy as np

from physiclaw.bridge.page import PagePoint, PageSize
from physiclaw.calibration.geometry import Points, points
from physiclaw.platforms.platform import FloatingButton
from physiclaw.vision.pictures import Picture, encode, grey

_FAMILY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_1000)
_SQUARE, _TARGET = 48, 49
_ORANGE = (0, 149, 255)


def button_centre(page: PageSize, button: FloatingButton) -> PagePoint:
    return PagePoint(button.from_edge_pt, round(page.height * button.height_on_page))


def _blank(page: PageSize) -> Picture:
    return np.full((round(page.height * page.scale), round(page.width * page.scale), 3), 255, "B")


def _pixels(page: PageSize, *css: float) -> list[int]:
    return [round(value * page.scale) for value in css]


def message(page: PageSize, words: str, *, crosshair: bool = False) -> bytes:
    picture = _blank(page)
    font = cv2.FONT_HERSHEY_SIMPLEX, 0.6 * page.scale
    x, y, top, radius, pen = _pixels(page, page.width / 2, page.height / 2, 90, 36, 2)
    width = cv2.getTextSize(words, *font, pen // 2)[0][0]
    cv2.putText(picture, words, (x - width // 2, top), *font, (0, 0, 0), pen // 2, cv2.LINE_AA)
    if crosshair:
        cv2.circle(picture, (x, y), radius, (255, 122, 0), pen, cv2.LINE_AA)
        cv2.drawMarker(picture, (x, y), (255, 122, 0), cv2.MARKER_CROSS, radius * 3, pen // 2)
    return encode(picture)


def find_markers(picture: Picture, family: cv2.aruco.Dictionary) -> list[tuple[int, Points]]:
    """Each marker's number and four corners."""
    options = cv2.aruco.DetectorParameters()
    options.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    options.relativeCornerRefinmentWinSize = 0.45
    corners, numbers, _ = cv2.aruco.ArucoDetector(family, options).detectMarkers(grey(picture))
    return [(int(np.ravel(numbers)[i]), points(quad)) for i, quad in enumerate(corners)]


class Board:
    """A ChArUco board. Its markers are drawn by lot, so that an old picture cannot pass for it."""

    def __init__(self, page: PageSize, seed: float | None = None) -> None:
        self._page = page
        self._side = round(_SQUARE * page.scale)
        squares = (page.width - 8) // _SQUARE, (page.height - 8) // _SQUARE
        numbers = random.Random(seed).sample(range(1000), squares[0] * squares[1] // 2)
        self._board = cv2.aruco.CharucoBoard(squares, 1, 0.7, _FAMILY, np.array(numbers))
        self._size = np.multiply(squares, self._side)
        self._origin = (np.array(_blank(page).shape[1::-1]) - self._size) // 2
        inner = np.asarray(self._board.getChessboardCorners()).reshape(-1, 3)[:, :2]
        self.corners: Points = (self._origin + inner * self._side) / page.scale

    def draw(self, _: PageSize, *, circle_for: FloatingButton | None = None) -> bytes:
        picture = _blank(self._page)
        (x, y), (width, height) = self._origin.tolist(), self._size.tolist()
        squares = self._board.generateImage((width, height))
        picture[y : y + height, x : x + width] = squares[..., None]
        if button := circle_for:
            x, y, radius = _pixels(self._page, *button_centre(self._page, button), button.radius_pt)
            cv2.circle(picture, (x, y), radius * 4 // 3, (255, 255, 255), cv2.FILLED, cv2.LINE_AA)
            cv2.circle(picture, (x, y), radius, _ORANGE, cv2.FILLED, cv2.LINE_AA)
        return encode(picture)

    def find(self, picture: Picture) -> tuple[Points, Points]:
        """The corners seen: in the picture's pixels, and in the page's."""
        pixels, numbers, _, _ = cv2.aruco.CharucoDetector(self._board).detectBoard(grey(picture))
        if numbers is None or not len(numbers):
            return points([]), points([])
        return points(pixels), self.corners[np.ravel(numbers)]


class Targets:
    """Markers at places that no fit has used."""

    def __init__(self, centres: Sequence[PagePoint]) -> None:
        self.centres = centres

    def draw(self, page: PageSize) -> bytes:
        picture = _blank(page)
        for number, centre in enumerate(self.centres):
            x, y, side = _pixels(page, centre.x - _TARGET / 2, centre.y - _TARGET / 2, _TARGET)
            marker = cv2.aruco.generateImageMarker(_FAMILY, number, side)
            picture[y : y + side, x : x + side] = marker[..., None]
        return encode(picture)

    def find(self, frame: Picture) -> dict[int, Points]:
        return {n: quad for n, quad in find_markers(frame, _FAMILY) if n < len(self.centres)}
