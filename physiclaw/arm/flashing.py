"""Put FluidNC and our configuration on an MKS DLC32."""

from __future__ import annotations

import hashlib
from importlib.util import find_spec
from pathlib import Path

import httpx2

from physiclaw.arm.firmware import file_for
from physiclaw.errors import PhysiclawError
from physiclaw.proxies import http_client

VERSION = "4.0.3"
# What FluidNC's own installer downloads. The offsets and hashes are from manifest.json there.
RELEASE = (
    f"https://raw.githubusercontent.com/bdring/fluidnc-releases/main/releases/v{VERSION}/esp32"
)
IMAGES = {
    0x1000: ("bootloader.bin", "5b1b0cd6bcbfd6de6d388652a46e9b6e341f36adb9127d1e654d21dadeae74bd"),
    0x8000: (
        "4m/partitions.bin",
        "1ae446228d79cf83a4b83de41c33d1e01dc21a3557149d7da90fbcbfc303311d",
    ),
    0xE000: ("boot_app0.bin", "f94c5d786a7a8fab06ac5d10e33bf37711a6697636dc037559ea19cc410a17f0"),
    0x10000: (
        "noradio/firmware.bin",
        "7f2eedb44dcc67da1a88db5079315094afa3726341b4b3fae26dfd5bb89b6e77",
    ),
}
# The file system's place in that partition table.
_FILES_AT = 0x3D0000


def require_tools() -> None:
    if not (find_spec("esptool") and find_spec("littlefs")):
        recovery = 'Install the extra: `pip install ".[flash]"` in the checkout.'
        raise PhysiclawError("firmware", "flashing needs esptool and littlefs", recovery)


def images(folder: Path | None) -> list[tuple[int, bytes]]:
    """Everything to write, with its offset. Without `folder` the images are downloaded."""
    found = []
    for offset, (name, digest) in IMAGES.items():
        image = _read(name, folder)
        if hashlib.sha256(image).hexdigest() != digest:
            reason = f"{name} is not that of FluidNC {VERSION}: its hash differs"
            raise PhysiclawError("firmware", reason, f"Download {RELEASE}/{name} again.")
        found.append((offset, image))
    return [*found, (_FILES_AT, _file_system())]


def _read(name: str, folder: Path | None) -> bytes:
    try:
        if folder:
            return (folder / Path(name).name).read_bytes()
        with http_client(RELEASE) as http:
            return http.get(f"{RELEASE}/{name}", timeout=60).raise_for_status().content
    except (OSError, httpx2.HTTPError) as error:
        names = ", ".join(name for name, _ in IMAGES.values())
        recovery = f"Save {names} from {RELEASE} in one folder, and give it with --from."
        raise PhysiclawError("firmware", f"cannot get {name}: {error}", recovery) from error


def _file_system() -> bytes:
    from littlefs import LittleFS

    # The format of FluidNC's own image, which an older reader can mount.
    files = LittleFS(block_size=4096, block_count=48, name_max=32, disk_version=0x20000)
    with files.open("config.yaml", "wb") as file:
        file.write(file_for("FluidNC").read_text("utf-8").encode())
    return bytes(files.context.buffer)


def write(port: str, images: list[tuple[int, bytes]]) -> None:
    """esptool reads each image's hash back from the flash."""
    from esptool import FatalError, cmds

    try:
        with cmds.detect_chip(port) as chip:
            if chip.CHIP_NAME != "ESP32":
                reason = f"the chip is an {chip.CHIP_NAME}, and a DLC32's is an ESP32"
                raise PhysiclawError("firmware", reason, "Nothing was written. Check the port.")
            chip = cmds.run_stub(chip)
            cmds.attach_flash(chip)
            cmds.write_flash(chip, images, "80m", "dio", "detect", erase_all=True, compress=True)
            cmds.reset_chip(chip)
    except (FatalError, OSError) as error:
        recovery = "Keep the coil unplugged, check the cable and the 12 V supply, and run it again."
        raise PhysiclawError("firmware", f"flashing failed: {error}", recovery) from error
