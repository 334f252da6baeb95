"""Twins wired to the product, and the truth about their aim. The tests use these too."""

import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from harness.bare import BarePhone, NoRig, true_listing
from harness.resources import language_pack
from physiclaw.cli.seeing import load_parser
from physiclaw.cli.wiring import wire
from physiclaw.control.gate import Gate
from physiclaw.hosting import hosted
from physiclaw.phone.phone import Phone
from physiclaw.server.app import control_app
from physiclaw.settings import Settings, models_dir
from physiclaw.sim.ios.screen import PASSCODE
from physiclaw.sim.spec import RigSpec
from physiclaw.sim.twin import Twin
from physiclaw.tasks.agent import Agent
from physiclaw.tasks.delegation import Delegation
from physiclaw.vision import weights
from physiclaw.vision.parser import ScreenParser


@cache
def screen_parser(*languages):
    if not languages:
        return load_parser(Settings(vision={"languages": ()}))
    packs = {code: language_pack(code) for code in languages}
    return ScreenParser(weights.installed(models_dir()), languages=packs)


class KnownPhone(Phone):
    """A real arm and bridge. Unless `perceiving`, listings come from the twin, with no frame."""

    perceiving = False

    def __init__(self, rig, twin):
        super().__init__(rig, screen_parser)
        self.twin, self.ios = twin, twin.ios

    def peek(self):
        if self.perceiving:
            return super().peek()
        self.retreat()
        self.twin.observe()
        return true_listing(self.ios)

    def peek_again(self):
        return super().peek_again() if self.perceiving else self.peek()

    def settle(self):
        if self.perceiving:
            return super().settle()
        self.retreat()
        self.twin.clock.sleep(1)
        return self.peek()

    def act(self, motion):
        super().act(motion if self.perceiving else replace(motion, expects=()))

    def is_dark(self):
        return super().is_dark() if self.perceiving else BarePhone.is_dark(self)

    def read_keys(self, row):
        return super().read_keys(row) if self.perceiving else BarePhone.read_keys(self, row)

    def find_caret(self):
        return super().find_caret() if self.perceiving else BarePhone.find_caret(self)


def without_perception(wired, settings=None):
    rig, phone = wired.rig, KnownPhone(wired.rig, wired.twin)
    gate = Gate(
        phone,
        rig.platform,
        rig.clock,
        rig.folder,
        settings or Settings(),
        {"passcode": PASSCODE},
    )
    return replace(wired, body=phone, gate=gate)


@contextmanager
def twin_rig(
    seed,
    picture=None,
    *,
    calibrate=True,
    settings=None,
    folder=None,
    platform="ios",
    whole_page=False,
    languages=(),
    **changes,
):
    spec = replace(RigSpec.from_seed(seed, platform), **changes)
    twin = Twin(spec, picture, whole_page=whole_page)
    parser = partial(screen_parser, *languages)
    with (
        closing(twin),
        tempfile.TemporaryDirectory() as scratch,
        wire(settings or Settings(), twin, folder or Path(scratch), parser=parser) as wired,
    ):
        if calibrate:
            wired.start()
        yield wired


@cache
def _left_behind(seed, platform):
    with tempfile.TemporaryDirectory() as folder:
        with twin_rig(seed, folder=Path(folder), platform=platform) as wired:
            pass
        files = {path.name: path.read_bytes() for path in Path(folder).glob("*.json")}
    return files, wired.twin.gantry.position, wired.twin.ios.button


@contextmanager
def restarted_rig(seed, **options):
    """As `twin_rig`, on the day after: each seed is calibrated only once in a process."""
    files, carriage, button = _left_behind(seed, options.get("platform", "ios"))
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        with twin_rig(seed, calibrate=False, folder=Path(folder), **options) as wired:
            twin = wired.twin
            twin.gantry.position, twin.ios.button = carriage, button
            twin.ios.shortcuts.server = wired.rig.bridge.urls[0]
            twin.ios.refresh()
            wired.rig.start()
            twin.clock.sleep(5)
            yield wired


@contextmanager
def served(wired, agent=None, *, port=0, routes=None, **options):
    """Yields the address of a control port in this process, whose owner token is "owner".

    `wired` may also be a bare gate.
    """
    if isinstance(wired, Gate):
        wired = SimpleNamespace(devices=NoRig(), gate=wired, helper=None)
    tasks = Delegation(
        wired.gate, lambda: agent or Agent.of(Settings()), wired.devices.events.publish
    )
    app = control_app(
        wired.devices, wired.gate, wired.helper, tasks, owner_token="owner", **options
    )
    if routes:
        app.include_router(routes)
    with hosted(app, "127.0.0.1", port) as port:
        yield f"http://127.0.0.1:{port}"


def world_of(twin, x, y):
    """Where a fraction of the screen truly is."""
    handset = twin.spec.handset
    return twin.to_world(complex(x * handset.width_pt, y * handset.height_pt))


def where_tip_would_be(wired, millimetres):
    """Where the carriage would truly stand if it were sent to each of these points."""
    spec, moves = wired.twin.spec, np.asarray(millimetres) - wired.rig.arm.position
    return wired.twin.gantry.position + moves[:, 0] * spec.x_axis + moves[:, 1] * spec.y_axis


def last_touch_error_mm(twin, x, y):
    return abs(world_of(twin, *twin.ios.touches[-1]) - world_of(twin, x, y))


def caller(wired, gate=None):
    return lambda tool, **arguments: (gate or wired.gate).call(tool, arguments).text


def launch(wired, app):
    wired.twin.ios.after(0, lambda: wired.twin.ios.launch(app))
    wired.twin.clock.sleep(1)
