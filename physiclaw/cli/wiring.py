"""Put the parts together, around a real rig, the twin or a desktop."""

from __future__ import annotations

import ctypes
import platform
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from physiclaw.arm.arm import Arm
from physiclaw.bridge.bridge import Bridge
from physiclaw.bridge.routes import listening
from physiclaw.camera.camera import Camera
from physiclaw.camera.devices import Identity, open_webcam, webcams
from physiclaw.cli.options import TwinChoice
from physiclaw.cli.seeing import load_eyes, read_picture
from physiclaw.clock import Clock
from physiclaw.control.gate import Gate
from physiclaw.control.tools.desktop import desktop_tools
from physiclaw.desktop.desktop import Desktop
from physiclaw.desktop.keeper import Keeper
from physiclaw.phone.phone import Phone
from physiclaw.phone.rig import Rig
from physiclaw.settings import Settings, load_secrets, user_dir
from physiclaw.sim.browser.launch import address_of
from physiclaw.sim.spec import RigSpec
from physiclaw.sim.twin import Helper, Twin
from physiclaw.vision.eyes import Eyes

PHONE_PORT = 8049
_M_ARENA_MAX = -8

# glibc gives each thread a heap of its own, and in each the freed frames pile up: hundreds of MB,
# and more with every camera restart. One heap has to be asked for before the threads start.
if platform.libc_ver()[0] == "glibc":
    ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@dataclass(frozen=True)
class Wired:
    rig: Rig
    phone: Phone
    gate: Gate
    eyes: Callable[[], Eyes]
    twin: Twin | None

    @property
    def helper(self) -> Helper | None:
        return Helper(self.twin) if self.twin else None


def twin_folder(seed: int) -> Path:
    """A twin has a folder of its own, so that it never touches a real rig's profile."""
    return user_dir() / "sim" / f"seed-{seed}"


@contextmanager
def wire_rig(
    settings: Settings,
    choice: TwinChoice | None,
    *,
    phone_port: int | None = None,
    eyes: Callable[[], Eyes] | None = None,
) -> Iterator[Wired]:
    """The real rig or a newly built twin, each in its own folder."""
    twin, folder = None, user_dir()
    with ExitStack() as stack:
        if choice:
            picture = read_picture(choice.screen) if choice.screen else None
            twin = stack.enter_context(closing(Twin(RigSpec.from_seed(choice.seed), picture)))
            if choice.url is not None:  # say what is wrong now, and not after calibrating
                address_of(choice.url)
                twin.start_browser()
            _forget_last_twin(folder := twin_folder(choice.seed))
        if phone_port is None:
            phone_port = 0 if twin else PHONE_PORT
        yield stack.enter_context(wire(settings, folder, twin, phone_port=phone_port, eyes=eyes))


def _forget_last_twin(folder: Path) -> None:
    for stale in ("profile.json", "arm.json", "stopped", "unlock.json"):
        (folder / stale).unlink(missing_ok=True)
    with suppress(FileNotFoundError):  # the last twin's listings are not of this one's screen
        (folder / "journal.jsonl").replace(folder / "journal.previous.jsonl")


def set_up_twin(rig: Rig, twin: Twin, url: str | None, say: Callable[[str], None]) -> None:
    """Calibrate it, and then show the page at `url`, or its home screen."""
    rig.calibrate(Helper(twin), say)
    twin.clock.sleep(5)  # for the home screen to come back, and AssistiveTouch to fade
    if url is not None:
        twin.open(url)


@contextmanager
def wire(
    settings: Settings,
    folder: Path,
    twin: Twin | None = None,
    *,
    phone_port: int = PHONE_PORT,
    eyes: Callable[[], Eyes] | None = None,
) -> Iterator[Wired]:
    """No device is opened yet. On the way out the arm parks, and everything closes."""
    clock, port, address = Clock(), settings.arm.port, settings.bridge.address
    hidden = load_secrets()
    if twin:
        hidden.setdefault("passcode", twin.ios.passcode)
        webcam = twin.webcam
        clock, port, address = twin.clock, twin.port, "127.0.0.1"
        identity = Identity(name="Twin")
        camera = Camera(lambda _: (webcam.open(), identity), clock, lambda: [identity])
    else:
        named = settings.camera.name
        camera = Camera(
            partial(open_webcam, named),
            clock,
            lambda: [c for c in webcams() if c.answers_to(named)],
        )
    eyes = cache(eyes or partial(load_eyes, settings))
    with ExitStack() as stack:
        rig = Rig(Arm(port, folder, clock), camera, Bridge(folder, clock), clock, folder)
        stack.enter_context(listening(rig.bridge, address, phone_port))
        stack.callback(rig.close)
        phone = Phone(rig, eyes)
        yield Wired(rig, phone, Gate(phone, clock, folder, settings, hidden), eyes, twin)


@contextmanager
def wire_desktop(settings: Settings, eyes: Callable[[], Eyes]) -> Iterator[tuple[Keeper, Gate]]:
    """The worker is not started yet."""
    clock, policy = Clock(), settings.policy
    # The console may be on this very screen, with its Approve button.
    stricter: dict[str, object] = {"words": (*policy.words, "approve")}
    if "approve" not in policy.model_fields_set:
        stricter["approve"] = "medium"
    settings = settings.model_copy(update={"policy": policy.model_copy(update=stricter)})
    with closing(Keeper(settings.desktop, clock, user_dir())) as keeper:
        body, tools = (
            Desktop(keeper, cache(eyes), clock),
            desktop_tools(shell=settings.desktop.shell),
        )
        yield keeper, Gate(body, clock, user_dir() / "desktop", settings, load_secrets(), tools)
