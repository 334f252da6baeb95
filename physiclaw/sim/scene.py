"""What the camera's sensor would see with no noise: a 3-D projection through a real lens."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from physiclaw.sim.ios.painting import Image
from physiclaw.sim.spec import RigSpec

WIDTH, HEIGHT = 1920, 1080
# Barrel distortion pulls in what a pinhole camera would see beyond the frame.
_PAD = 120
_CANVAS = HEIGHT + 2 * _PAD, WIDTH + 2 * _PAD, 3
_BED, _BEZEL_MM = (150, 156, 160), 3.0
_BED_MARKERS = (-52 - 42j, 52 - 42j, 52 + 42j, -52 + 42j)
_MARKER_MM = 10.0
_CARRIAGE_Z, _CARRIAGE_MARKER = 20.0, 14 - 6j


@dataclass(frozen=True)
class Pose:
    """Where the movable things are."""

    carriage: complex
    phone: complex
    phone_turn_deg: float
    camera_shift: complex
    """How far the camera was carried sideways; `camera_nudge` is how far its aim was turned."""
    camera_nudge: complex


def _rectangle(centre: complex, width: float, height: float, turn: complex = 1) -> list[complex]:
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return [centre + complex(x * width, y * height) / 2 * turn for x, y in corners]


def _marker(number: int) -> Image:
    family = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    printed = np.pad(cv2.aruco.generateImageMarker(family, number, 72), 12, constant_values=255)
    return cv2.cvtColor((printed * 0.72 + 22).astype(np.uint8), cv2.COLOR_GRAY2BGR)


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
        coarse = cv2.undistortPoints(
            np.dstack([xs, ys]).reshape(-1, 1, 2),
            self._intrinsics,
            self._distortion,
            P=self._pinhole,
        )
        self._lens = cv2.resize(coarse.reshape(*xs.shape, 2), (WIDTH, HEIGHT))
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

    def render(self, screen: Image, pose: Pose) -> tuple[Image, Image]:
        """The frame, and a mask of the screen in it."""
        spec, handset = self._spec, self._spec.handset
        canvas = np.empty(_CANVAS, np.uint8)
        canvas[0] = _BED
        canvas[1:] = canvas[0]

        def fill(points: list[complex], z: float, grey: int) -> None:
            corners = (self._project(points, z, pose) * 16).round().astype(np.int32)
            cv2.fillConvexPoly(canvas, corners, (grey, grey, grey), cv2.LINE_AA, 4)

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
            paste(_marker(number), _rectangle(place, sticker, sticker), 0)
        turn = cmath.rect(1, math.radians(pose.phone_turn_deg))
        width, height = (side * handset.mm_per_pt for side in (handset.width_pt, handset.height_pt))
        fill(_rectangle(pose.phone, width + 2 * _BEZEL_MM, height + 2 * _BEZEL_MM, turn), 0, 14)
        # The lens blurs away what is finer than the sensor, so shrink by averaging first.
        size = round(width * spec.px_per_mm * 1.5), round(height * spec.px_per_mm * 1.5)
        lit = cv2.convertScaleAbs(
            cv2.resize(screen, size, interpolation=cv2.INTER_AREA), None, 0.86, 14
        )
        lit = cv2.copyMakeBorder(lit, 2, 2, 2, 2, cv2.BORDER_CONSTANT, value=(14, 14, 14))
        paste(
            lit,
            _rectangle(pose.phone, width * (1 + 4 / size[0]), height * (1 + 4 / size[1]), turn),
            0,
        )

        tip = pose.carriage
        fill([tip + cmath.rect(3.5, k * math.pi / 8) for k in range(16)], 4, 70)
        fill(_rectangle(tip.imag * 1j - 24j, 170, 16), _CARRIAGE_Z - 2, 96)
        fill(_rectangle(tip + 7 - 12j, 32, 26), _CARRIAGE_Z, 48)
        if spec.markers:
            paste(_marker(4), _rectangle(tip + _CARRIAGE_MARKER, sticker, sticker), _CARRIAGE_Z)

        mask = np.zeros((HEIGHT, WIDTH), np.uint8)
        outline = self.pixels_of(_rectangle(pose.phone, width, height, turn), pose)
        cv2.fillConvexPoly(mask, outline.round().astype(np.int32), 1)
        return self._through_lens(canvas), mask

    def _through_lens(self, canvas: Image) -> Image:
        """Bend only the part that differs from the last canvas, since bending is slow."""
        before, frame = self._last[0], self._last[1].copy()
        x, y, w, h = cv2.boundingRect(cv2.absdiff(canvas, before).reshape(len(canvas), -1))
        low, high = np.array([x / 3 - 4, y - 4]), np.array([(x + w) / 3 + 4, y + h + 4])
        x, y, w, h = cv2.boundingRect(cv2.inRange(self._lens, low, high))
        if w:
            part = np.s_[y : y + h, x : x + w]
            frame[part] = cv2.remap(canvas, self._lens[part], None, cv2.INTER_CUBIC)
        self._last = canvas, frame
        return frame
