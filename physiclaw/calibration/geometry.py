"""The two maps that calibration fits. Arrays of points have the shape (n, 2)."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, FiniteFloat, PositiveInt, RootModel, model_validator

from physiclaw.arm.travel import ArmPoint

Points: TypeAlias = NDArray[Any]
_Row: TypeAlias = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
# A matrix with a smaller determinant cannot be inverted.
_FLAT = 1e-12


class CameraPoint(NamedTuple):
    """Pixels of a raw frame."""

    x: float
    y: float


def points(values: ArrayLike) -> Points:
    return np.asarray(values, np.float64).reshape(-1, 2)


def distances(a: ArrayLike, b: ArrayLike) -> NDArray[Any]:
    gaps: NDArray[Any] = np.linalg.norm(points(a) - points(b), axis=1)
    return gaps


class Affine(RootModel[tuple[_Row, _Row]], frozen=True):
    """A 2×3 matrix, by rows, that multiplies (x, y, 1)."""

    @model_validator(mode="after")
    def _invertible(self) -> Affine:
        if abs(np.linalg.det(self.linear)) < _FLAT:
            raise ValueError("the map is flat")
        return self

    @classmethod
    def of(cls, matrix: ArrayLike) -> Affine:
        return cls(np.asarray(matrix, float)[:2].tolist())

    @classmethod
    def fit(cls, source: ArrayLike, target: ArrayLike) -> Affine:
        ones = np.ones((len(points(source)), 1))
        return cls.of(np.linalg.lstsq(np.hstack([points(source), ones]), points(target))[0].T)

    @property
    def matrix(self) -> NDArray[Any]:
        return np.array([*self.root, (0, 0, 1)])

    @property
    def linear(self) -> NDArray[Any]:
        return self.matrix[:2, :2]

    @property
    def inverse(self) -> Affine:
        return Affine.of(np.linalg.inv(self.matrix))

    def __call__(self, source: ArrayLike) -> Points:
        mapped: Points = points(source) @ self.linear.T + self.matrix[:2, 2]
        return mapped

    def to_arm(self, source: ArrayLike) -> ArmPoint:
        return ArmPoint(*self(source)[0].tolist())

    def then(self, other: Affine) -> Affine:
        return Affine.of(other.matrix @ self.matrix)


def _project(homography: ArrayLike, source: Points) -> Points:
    return points(cv2.perspectiveTransform(points(source)[None], np.asarray(homography, float)))


class CameraMap(BaseModel):
    """Between a frame's pixels and millimetres on the glass: one radial term, then a homography.

    Pixels are first measured from the frame's centre, in half-diagonals, and multiplied by
    1 + `radial` × r².
    """

    model_config = ConfigDict(frozen=True)
    size: tuple[PositiveInt, PositiveInt]
    radial: FiniteFloat
    homography: tuple[_Row, _Row, _Row]

    @model_validator(mode="after")
    def _invertible(self) -> CameraMap:
        if abs(np.linalg.det(self.homography)) < _FLAT:
            raise ValueError("the homography is flat")
        return self

    @classmethod
    def fit(
        cls, size: tuple[int, int], pixels: Points, mm: Points, radial: float | None = None
    ) -> CameraMap:
        """Least squares. The radial term is fitted too, unless it is given."""
        if radial is not None:
            homography, _ = cv2.findHomography(_straighten(size, radial, pixels), points(mm))
            return cls(size=size, radial=radial, homography=homography.tolist())
        low, high = -0.15, 0.35
        for _ in range(30):
            trials = low + (high - low) / 3, high - (high - low) / 3
            a, b = (distances(cls.fit(size, pixels, mm, k).to_mm(pixels), mm) for k in trials)
            low, high = (low, trials[1]) if a @ a < b @ b else (trials[0], high)
        return cls.fit(size, pixels, mm, (low + high) / 2)

    def to_mm(self, pixels: ArrayLike) -> Points:
        return _project(self.homography, _straighten(self.size, self.radial, points(pixels)))

    def locate(self, pixel: CameraPoint) -> ArmPoint:
        return ArmPoint(*self.to_mm(pixel)[0].tolist())

    def to_pixels(self, mm: ArrayLike) -> Points:
        straight = _project(np.linalg.inv(self.homography), points(mm))
        square = (straight**2).sum(axis=1, keepdims=True)
        shrink = np.ones_like(square)
        for _ in range(5):  # Newton's method on shrink × (1 + radial × square × shrink²) = 1
            bend = self.radial * square * shrink**2
            shrink -= (shrink * (1 + bend) - 1) / (1 + 3 * bend)
        pixels: Points = straight * shrink * np.hypot(*self.size) / 2 + np.divide(self.size, 2)
        return pixels

    def sees(self, mm: ArrayLike) -> bool:
        pixels = self.to_pixels(mm)
        return bool(((pixels >= 0) & (pixels < self.size)).all())


def _straighten(size: tuple[int, int], radial: float, pixels: Points) -> Points:
    centred = (pixels - np.divide(size, 2)) / (np.hypot(*size) / 2)
    straight: Points = centred * (1 + radial * (centred**2).sum(axis=1, keepdims=True))
    return straight
