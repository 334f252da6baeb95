import io
import struct
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms

from physiclaw.errors import PhysiclawError
from physiclaw.vision.pictures import decode

RGB = np.kron(np.random.default_rng(0).integers(0, 256, (4, 3, 3)), np.ones((32, 32, 1))).astype(
    "B"
)
GREY = RGB[..., 0]


def saved(pixels, kind, **options):
    Image.fromarray(pixels).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(np.rot90(RGB), "JPEG", exif=exif, quality=98, subsampling=0)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (saved(RGB, "PNG"), RGB),
        (saved(RGB, "WEBP", lossless=True), RGB),
        (saved(np.dstack([RGB, np.full_like(GREY, 255)]), "PNG"), RGB),
        (saved(np.dstack([RGB, np.zeros_like(GREY)]), "PNG"), np.full_like(RGB, 255)),
        (cv2.imencode(".png", RGB[..., ::-1].astype(np.uint16) * 257)[1].tobytes(), RGB),
        (saved(GREY, "PNG"), np.dstack([GREY] * 3)),
        (saved(GREY.astype(np.uint16) * 257, "PNG"), np.dstack([GREY] * 3)),
        (turned(), RGB),
    ],
    ids=["png", "webp", "opaque", "clear", "16-bit", "grey", "16-bit grey", "exif"],
)
def test_pictures_as_people_bring_them(data, expected):
    assert np.abs(decode(data, "x")[..., ::-1].astype(int) - expected).max() <= 3


def test_display_p3_is_converted():
    # sRGB's profile, with the primaries of Display P3 written over its own.
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, xyz in (
        (b"rXYZ", (0.5151, 0.2412, -0.0011)),
        (b"gXYZ", (0.2920, 0.6922, 0.0419)),
        (b"bXYZ", (0.1571, 0.0666, 0.7841)),
    ):
        (start,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(value * 65536) for value in xyz))
    red = saved(np.full((8, 8, 3), (234, 51, 35), "B"), "PNG", icc_profile=bytes(profile))
    assert np.abs(decode(red, "x")[0, 0] - [0, 0, 255]).max() < 12


def claiming(width, height):
    """A PNG with this size in its header, and not the pixels to match."""
    png = saved(RGB, "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"plain words", "not a picture"),
        (saved(RGB, "PNG")[:150], "damaged"),
        (claiming(8000, 7000), "50 megapixels"),
        (claiming(60000, 60000), "50 megapixels"),
    ],
    ids=["empty", "text", "cut", "large", "enormous"],
)
def test_bad_picture_is_refused_by_its_cause(data, reason):
    with pytest.raises(PhysiclawError, match=reason):
        decode(data, "x")


def test_heic_needs_the_extra_and_says_what_to_change(shared, monkeypatch):
    heic = (shared / "screens/formats/screenshot_sim_home.heic").read_bytes()
    height, width, _ = decode(heic, "x").shape
    assert 1.7 < height / width < 2.3
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(PhysiclawError, match="Screen Capture > SDR"):
        decode(heic, "x")
