"""Turn a file's bytes into pixels."""

from __future__ import annotations

import io
import warnings
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps

from physiclaw.errors import PhysiclawError
from physiclaw.listing import PHONE, Rect

Picture: TypeAlias = NDArray[Any]
"""Height × width × 3, 8 bits a channel, in OpenCV's BGR order."""
Plane: TypeAlias = NDArray[Any]
"""One number for each pixel."""

# A pixel is ink if it has this share of the strongest contrast with the paper.
INK = 0.4
# Averaging keeps thin strokes when shrinking below this scale. A milder change needs none.
_AVERAGE_BELOW = 0.75
MAX_PIXELS = 50_000_000
MAX_BYTES = 200_000_000
# A scrolled capture of a whole page stays within this.
MAX_SIDE = 20_000
_FORMATS = ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF"]


def _formats(data: bytes, name: str) -> list[str]:
    if data[4:8] != b"ftyp":
        return _FORMATS
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise PhysiclawError(
            "picture",
            f"{name} is HEIC, which needs the optional `heic` extra",
            "On the phone choose Settings > General > Screen Capture > SDR, or add a Convert Image "
            'step (PNG) to the Shortcut. Or install the extra: pip install ".[heic]".',
        ) from None
    register_heif_opener()
    return ["HEIF"]


def _to_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    colour = image.mode in ("RGB", "RGBA", "P")
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("RGB")
    if profile and colour:
        srgb = ImageCms.createProfile("sRGB")
        ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, inPlace=True)
    return image


def decode(data: bytes, name: str) -> Picture:
    """The picture in `data`: upright, sRGB, on white. `name` is for error messages."""
    too_large = PhysiclawError(
        "picture",
        f"{name} is over the limit of {MAX_PIXELS // 10**6} megapixels, {MAX_SIDE:,} pixels a side "
        f"or {MAX_BYTES // 10**6} MB",
        "Scale it down: a phone's screenshot has about 3 megapixels.",
    )
    if len(data) > MAX_BYTES:
        raise too_large
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=_formats(data, name))
        if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
            raise too_large
        return cv2.cvtColor(np.asarray(_to_srgb(ImageOps.exif_transpose(image))), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, ImageCms.PyCMSError) as error:
        raise PhysiclawError(
            "picture",
            f"{name} is {'damaged, or not a picture' if data else 'empty'}",
            "Give a PNG, JPEG or WebP file.",
        ) from error


def encode(picture: Picture, suffix: str = ".png") -> bytes:
    return cv2.imencode(suffix, picture)[1].tobytes()


def resize(picture: Picture, width: float, height: float) -> Picture:
    size = max(1, round(width)), max(1, round(height))
    method = cv2.INTER_AREA if size[0] < _AVERAGE_BELOW * picture.shape[1] else cv2.INTER_CUBIC
    return cv2.resize(picture, size, interpolation=method)


def scaled(picture: Picture, factor: float) -> Picture:
    return resize(picture, picture.shape[1] * factor, picture.shape[0] * factor)


def grey(picture: Picture) -> Plane:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def in_pixels(box: Rect, picture: Picture) -> Rect:
    """`box` is in fractions of `picture`."""
    height, width = picture.shape[:2]
    return Rect(box.left * width, box.top * height, box.right * width, box.bottom * height)


def crop(picture: Picture, rect: Rect) -> Picture:
    left, top, right, bottom = (max(0, round(edge)) for edge in rect)
    return picture[top:bottom, left:right]


def pixels_per_point(picture: Picture) -> float:
    """Of a phone's screen. Every phone is about as many points wide."""
    short, long = sorted(picture.shape[:2])
    return float(max(short / PHONE.size_pt[0], long / 1000))


# An Always-On display is about this bright at most, where white is 235.
_DIM = 100


def is_dim(picture: Picture) -> bool:
    """A sleeping phone with an Always-On display is dim, and not dark."""
    return bool(np.percentile(picture[::3, ::3].max(axis=2), 99.8) < _DIM)


def read_picture(path: Path) -> Picture:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        reason = f"cannot read {path}: {error.strerror}"
        raise PhysiclawError("picture", reason, "Give the path of a picture.") from error
