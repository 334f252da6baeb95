"""What the camera's sensor would see with no noise: a 3-D projection through a real lens."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from physiclaw.sim.ios.display import Display
from physiclaw.sim.ios.painting import Image
from physiclaw.sim.spec import Handset, RigSpec

WIDTH, HEIGHT = 1920, 1080
# Barrel distortion pulls in what a pinhole camera would see beyond the frame.
_PAD = 120
_CANVAS = HEIGHT + 2 * _PAD, WIDTH + 2 * _PAD, 3
# In pixels: the height of a band that is bent by itself, and how far a change in it reaches.
_BAND, _REACH = 264, 8
_BED, _BEZEL_MM = (150, 156, 160), 3.0
# What the sensor reads where there is no light: on the bezel, and on a black pixel of the screen.
_BLACK = 14
# A screen gives its own light, so a shadow takes away only what the glass reflects.
_SHADOW_ON_SCREEN = 0.15
_BED_MARKERS = (-52 - 42j, 52 - 42j, 52 + 42j, -52 + 42j)
_MARKER_MM = 10.0
_CARRIAGE_Z, _CARRIAGE_MARKER = 20.0, 14 - 6j


@dataclass(frozen=True)
class Pose:
    """Where the movable things are, and how bright the room is."""

    carriage: complex
    phone: complex
    phone_turn_deg: float
    camera_shift: complex
    """How far the camera was carried sideways; `camera_nudge` is how far its aim was turned."""
    camera_nudge: complex
    room_light: float


def _rectangle(centre: complex, width: float, height: float, turn: complex = 1) -> list[complex]:
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return [centre + complex(x * width, y * height) / 2 * turn for x, y in corners]


def _rounded(
    centre: complex, width: float, height: float, radius: float, turn: complex = 1
) -> list[complex]:
    hubs = _rectangle(0, width - 2 * radius, height - 2 * radius)
    return [
        centre + (hub + cmath.rect(radius, math.pi * (1 + corner / 2 + step / 24))) * turn
        for corner, hub in enumerate(hubs)
        for step in range(13)
    ]


def _fill(picture: Image, outline: Image, colour: tuple[float, ...]) -> None:
    cv2.fillConvexPoly(picture, (outline * 16).round().astype(np.int32), colour, cv2.LINE_AA, 4)


def _in_room(level: float, pose: Pose) -> float:
    """The level of something that gives no light of its own."""
    return _BLACK + (level - _BLACK) * pose.room_light


def _marker(number: int, pose: Pose) -> Image:
    family = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    printed = np.pad(cv2.aruco.generateImageMarker(family, number, 72), 12, constant_values=255)
    levels = np.where(printed, _in_room(206, pose), _in_room(22, pose))
    return cv2.cvtColor(levels.round().astype(np.uint8), cv2.COLOR_GRAY2BGR)


@lru_cache(maxsize=2)
def _lit_area(handset: Handset, size: tuple[int, int]) -> Image:
    """255 where the screen has pixels: not beyond its round corners, and not in the cut-out."""
    area, scale = np.zeros((size[1], size[0], 3), np.uint8), size[0] / handset.width_pt
    top, width, height = handset.cutout
    whole = complex(handset.width_pt, handset.height_pt)
    for outline, level in (
        (_rounded(whole / 2, whole.real + 1, whole.imag + 1, handset.corner_pt), 255),
        (
            _rounded(
                complex(whole.real / 2, top + height / 2), width, height, min(18, height, width / 2)
            ),
            0,
        ),
    ):
        _fill(area, np.array([(p.real, p.imag) for p in outline]) * scale - 0.5, (level,) * 3)
    return area


@lru_cache(maxsize=2)
def _lit(display: Display, handset: Handset, px_per_mm: float) -> Image:
    """The screen as the sensor reads it, with two pixels of bezel around it."""
    # The lens blurs away what is finer than the sensor, so soften before shrinking.
    scale = handset.mm_per_pt * px_per_mm * 1.5
    size = round(handset.width_pt * scale), round(handset.height_pt * scale)
    small = cv2.resize(cv2.GaussianBlur(display.picture(), (3, 3), 0.45), size)
    shown = cv2.multiply(small, _lit_area(handset, size), scale=0.86 / 255)
    lit = cv2.copyMakeBorder(shown, 2, 2, 2, 2, cv2.BORDER_CONSTANT, value=(0, 0, 0))
    return cv2.convertScaleAbs(lit, None, 1, _BLACK)


class Scene:
    def __init__(self, spec: RigSpec) -> None:
        self._spec = spec
        # The lens is not quite centred, and has a second radial term that calibration ignores.
        centre = complex(WIDTH, HEIGHT) / 2 + 3 * spec.aim
        self._intrinsics = np.array(
            [[spec.focal_px, 0, centre.real], [0, spec.focal_px, centre.imag], [0, 0, 1]]
        )
        self._distortion = np.array([-spec.barrel, spec.barrel / 5, 0, 0])
        self._pinhole = self._intrinsics + np.array([[0, 0, _PAD], [0, 0, _PAD], [0, 0, 0]])
        ys, xs = np.mgrid[3.5:HEIGHT:8, 3.5:WIDTH:8].astype(np.float32)
        self._coarse = cv2.undistortPoints(
            np.dstack([xs, ys]).reshape(-1, 1, 2),
            self._intrinsics,
            self._distortion,
            P=self._pinhole,
        ).reshape(*xs.shape, 2)
        self._lens = cv2.resize(self._coarse, (WIDTH, HEIGHT))
        self._last = np.zeros(_CANVAS, np.uint8), np.zeros((HEIGHT, WIDTH, 3), np.uint8)

    def _in_camera(self, points: list[complex], z: float, pose: Pose) -> Image:
        spec = self._spec
        distance, tilt = spec.focal_px / spec.px_per_mm, math.radians(spec.tilt_deg)
        aim = spec.aim + pose.camera_shift
        foot = aim + cmath.rect(distance * math.sin(tilt), math.radians(spec.tilt_towards_deg))
        # With x right and y down, a right-handed z points into the bed.
        eye = np.array([foot.real, foot.imag, -distance * math.cos(tilt)])
        aim += pose.camera_nudge
        forward = np.array([aim.real, aim.imag, 0]) - eye
        forward /= np.linalg.norm(forward)
        roll = math.radians(spec.roll_deg)
        down = np.cross(forward, [math.cos(roll), math.sin(roll), 0])
        down /= np.linalg.norm(down)
        world = np.array([[p.real, p.imag, -z] for p in points])
        seen: Image = (world - eye) @ np.array([np.cross(down, forward), down, forward]).T
        return seen

    def pixels_of(self, points: list[complex], pose: Pose) -> Image:
        """Where points on the glass appear in a frame."""
        zero = np.zeros(3)
        seen = self._in_camera(points, 0, pose)
        return cv2.projectPoints(seen, zero, zero, self._intrinsics, self._distortion)[0][:, 0]

    def _project(self, points: list[complex], z: float, pose: Pose) -> Image:
        rays = self._in_camera(points, z, pose) @ self._pinhole.T
        flat: Image = (rays[:, :2] / rays[:, 2:]).astype(np.float32)
        return flat

    def render(self, display: Display, pose: Pose) -> tuple[Image, Image]:
        """The frame, and a mask of the screen in it."""
        spec, handset = self._spec, self._spec.handset
        canvas = np.empty(_CANVAS, np.uint8)
        canvas[0] = [round(_in_room(level, pose)) for level in _BED]
        canvas[1:] = canvas[0]

        def fill(points: list[complex], z: float, grey: int) -> None:
            _fill(canvas, self._project(points, z, pose), (_in_room(grey, pose),) * 3)

        def paste(picture: Image, quad: list[complex], z: float) -> None:
            h, w = picture.shape[:2]
            edges = np.array([[0, 0], [w, 0], [w, h], [0, h]], np.float32) - 0.5
            corners = self._project(quad, z, pose)
            left, top = (corners.min(0) - 1).clip(0).astype(int)
            right, bottom = (corners.max(0) + 2).clip(0).astype(int)
            if (part := canvas[top:bottom, left:right]).size:
                matrix = cv2.getPerspectiveTransform(edges, corners - np.array([left, top], "f"))
                size = part.shape[1::-1]
                cv2.warpPerspective(picture, matrix, size, part, borderMode=cv2.BORDER_TRANSPARENT)

        sticker = _MARKER_MM * 4 / 3
        for number, place in enumerate(_BED_MARKERS if spec.markers else ()):
            paste(_marker(number, pose), _rectangle(place, sticker, sticker), 0)
        turn = cmath.rect(1, math.radians(pose.phone_turn_deg))
        width, height, corner = (
            side * handset.mm_per_pt
            for side in (handset.width_pt, handset.height_pt, handset.corner_pt)
        )
        # The screen is pasted as a rectangle, whose corners must stay inside the body.
        radius = min(corner + _BEZEL_MM, 2.8 * _BEZEL_MM)
        body = _rounded(pose.phone, width + 2 * _BEZEL_MM, height + 2 * _BEZEL_MM, radius, turn)
        fill(body, 0, _BLACK)
        lit = _lit(display, handset, spec.px_per_mm)
        margin = 4 / (lit.shape[1] - 4), 4 / (len(lit) - 4)
        paste(
            lit, _rectangle(pose.phone, width * (1 + margin[0]), height * (1 + margin[1]), turn), 0
        )

        tip, glass = pose.carriage, _rectangle(pose.phone, width, height, turn)
        beam, carriage = _rectangle(tip.imag * 1j - 24j, 170, 16), _rectangle(tip + 7 - 12j, 32, 26)
        self._shade(canvas, [beam, carriage], glass, pose)
        fill([tip + cmath.rect(3.5, k * math.pi / 8) for k in range(16)], 4, 70)
        fill(beam, _CARRIAGE_Z - 2, 96)
        fill(carriage, _CARRIAGE_Z, 48)
        if spec.markers:
            marker = _rectangle(tip + _CARRIAGE_MARKER, sticker, sticker)
            paste(_marker(4, pose), marker, _CARRIAGE_Z)

        mask = np.zeros((HEIGHT, WIDTH), np.uint8)
        cv2.fillConvexPoly(mask, self.pixels_of(glass, pose).round().astype(np.int32), 1)
        return self._through_lens(canvas), mask

    def _shade(
        self, canvas: Image, parts: list[list[complex]], glass: list[complex], pose: Pose
    ) -> None:
        """Cast the soft shadow of the arm's `parts` on the bed and on the glass."""
        spec, shrink = self._spec, 8
        shadow = np.zeros((_CANVAS[0] // shrink, _CANVAS[1] // shrink), np.uint8)
        for part in parts:
            cast = self._project([corner + spec.shadow_at for corner in part], 0, pose)
            _fill(shadow, cast / shrink, (255 * spec.shadow,))
        depth = np.ones(shadow.shape, np.float32)
        on_glass = _SHADOW_ON_SCREEN * pose.room_light
        _fill(depth, self._project(glass, 0, pose) / shrink, (on_glass,))
        shadow = (cv2.GaussianBlur(shadow, (0, 0), 1.5) * depth).astype(np.uint8)
        x, y, w, h = cv2.boundingRect(shadow)
        if w:
            area = canvas[y * shrink : (y + h) * shrink, x * shrink : (x + w) * shrink]
            small = cv2.cvtColor(shadow[y : y + h, x : x + w], cv2.COLOR_GRAY2BGR)
            light = cv2.subtract(area, np.full_like(area, _BLACK))
            area -= cv2.multiply(light, cv2.resize(small, area.shape[1::-1]), scale=1 / 255)

    def _through_lens(self, canvas: Image) -> Image:
        """Bend only the bands that differ from the last canvas, since bending is slow."""
        before, frame = self._last[0], self._last[1].copy()
        changes = cv2.absdiff(canvas, before).reshape(len(canvas), -1)
        for top in range(0, len(canvas), _BAND):
            x, y, w, h = cv2.boundingRect(changes[top : top + _BAND])
            if w:
                low = np.array([x / 3, top + y]) - _REACH
                high = np.array([(x + w) / 3, top + y + h]) + _REACH
                x, y, w, h = cv2.boundingRect(cv2.inRange(self._coarse, low, high))
                part = np.s_[y * 8 : (y + h) * 8, x * 8 : (x + w) * 8]
            if w:
                frame[part] = cv2.remap(canvas, self._lens[part], None, cv2.INTER_CUBIC)
        self._last = canvas, frame
        return frame
