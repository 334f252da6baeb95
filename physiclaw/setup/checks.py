"""What `doctor` checks. None of it opens the serial port, which could drop the stylus."""

from __future__ import annotations

import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from importlib.metadata import distributions
from typing import Any

from physiclaw.arm.ports import find_port, forbidden
from physiclaw.arm.state import Inspection
from physiclaw.brain.providers import choose
from physiclaw.brain.skills import skills_in
from physiclaw.brain.trial import try_model
from physiclaw.bridge import addresses
from physiclaw.bridge.pairing import Pairing
from physiclaw.calibration.profile import Profile
from physiclaw.camera import devices
from physiclaw.camera.camera import Camera
from physiclaw.camera.framing import hints
from physiclaw.client import running_server
from physiclaw.clock import Clock
from physiclaw.desktop import host
from physiclaw.desktop.worker_manager import WorkerManager
from physiclaw.errors import PhysiclawError, error_from_json
from physiclaw.files import read_record, write_atomically
from physiclaw.latch import Latch
from physiclaw.settings import Settings, load_settings, models_dir, user_dir
from physiclaw.vision import language_packs, weights
from physiclaw.vision.parser import ScreenParser
from physiclaw.vision.pictures import Picture


class CautionError(Exception):
    """Worth mending, though a rig works without it."""

    def __init__(self, reason: str, recovery: str) -> None:
        self.reason, self.recovery = reason, recovery


class Checks:
    """Each check says what it found, or raises with the fix."""

    def __init__(self, port: int, desktop: bool = False) -> None:
        self._port, self._settings, self._desktop = port, Settings(), desktop
        self._status: dict[str, Any] = {}
        self.frame: Picture | None = None
        """What the camera saw, if its check opened it."""

    def all(self) -> Iterator[tuple[str, Callable[[], str]]]:
        """Make each before asking for the next: a server that is found says which body it has."""
        for check in (self.settings, self.folder, self.models, self.ports):
            yield check.__name__, check
        rig = self.network, self.camera, self.serial, self.firmware, self.profile
        desktop = self._desktop or "worker" in self._status
        for check in (*((self.worker, self.reminder) if desktop else rig), self.stop):
            yield check.__name__, check
        yield "skills", self.skills
        yield "model key", self.key

    def settings(self) -> str:
        self._settings = load_settings()
        return "read" if (user_dir() / "settings.toml").exists() else "the defaults"

    def folder(self) -> str:
        write_atomically(probe := user_dir() / ".doctor", b"ok")
        probe.unlink()
        return f"{user_dir()} can be written to"

    def models(self) -> str:
        builds = {d.name for d in distributions() if (d.name or "").startswith("opencv")}
        if len(builds) > 1:
            recovery = "Uninstall them all, then install opencv-python-headless alone."
            raise PhysiclawError("models", f"{' and '.join(sorted(builds))} clash", recovery)
        providers = self._settings.vision.providers
        languages = language_packs.installed(models_dir(), self._settings.vision.languages)
        ScreenParser(icons := weights.installed(models_dir(), providers), providers, languages)
        if not icons:
            recovery = "Run `physiclaw models install`."
            raise CautionError("the icon model is not installed", recovery)
        return f"text and icon models load on {providers[0]}"

    def ports(self) -> str:
        if server := running_server():
            self._status = server.request("GET", "status")
            twin = ", with the twin" if self._status["twin"] else ""
            return f"a server answers at {server.url}{twin}"
        address = self._settings.bridge.address
        for name, port in (("127.0.0.1", self._port), (address or "0.0.0.0", self._port + 1)):
            try:
                socket.create_server((name, port)).close()
            except OSError as error:
                raise PhysiclawError(
                    "server",
                    f"cannot listen on {name}:{port}: {error.strerror}",
                    "Stop the program that has it, use `serve --port`, or correct bridge.address.",
                ) from error
        if self._desktop:
            return f"{self._port} is free"
        if not (hosts := [address] if address else addresses.lan_addresses()):
            reason = "this computer has no address that a phone could reach"
            raise PhysiclawError("bridge", reason, "Join the phone's network.")
        return f"{self._port} and {self._port + 1} are free; the phone will use {hosts[0]}"

    def network(self) -> str:
        if self._status.get("twin"):
            return "the twin's phone needs none"
        if addresses.behind_wsl():
            reason = "under WSL, the QR code holds an address that the phone cannot reach"
            raise PhysiclawError("bridge", reason, addresses.WSL_FIX)
        name = f"the Shortcuts can use http://{addresses.local_name()}:{self._port + 1}"
        # A phone that has paired has got through.
        if not Pairing(user_dir()).paired and (firewall := addresses.firewall(self._port + 1)):
            reason = f"{firewall[0]} is on, and may keep the phone out; {name}"
            raise CautionError(reason, firewall[1])
        return f"{name}; `physiclaw shortcuts` gives their whole URLs"

    def camera(self) -> str:
        if served := self._served("camera"):
            return f"{served['state']} in the server"
        named = self._settings.camera.name
        camera = Camera(lambda known: devices.open_webcam(named, known), Clock())
        camera.identity = self._saved.camera if self._saved else None
        try:
            camera.open()
            self.frame = frame = camera.frame()
        finally:
            camera.close()
        found = f"{camera.identity and camera.identity.name}, {frame.shape[1]}×{len(frame)}"
        if advice := hints(frame):
            raise CautionError(found, " ".join(advice))
        return found

    def serial(self) -> str:
        if (served := self._served("arm")) and served["state"] == "running":
            return "open in the server"
        port = find_port(self._settings.arm.port)
        if sys.platform != "win32" and "://" not in port and not os.access(port, os.R_OK | os.W_OK):
            raise forbidden(port)
        return f"{port} may be opened"

    def firmware(self) -> str:
        if (served := self._status.get("arm")) and served["state"] == "running":
            return f"{served['firmware']}, found safe by the server"
        recovery = "With the stylus clear of the phone, run `physiclaw firmware check`."
        if not (last := read_record(user_dir() / "board.json", Inspection, "firmware", recovery)):
            reason = "not yet checked, as opening the port can drop the stylus"
            raise CautionError(reason, recovery)
        if last.unsafe:
            raise PhysiclawError("firmware", last.unsafe, f"Load the file in firmware/. {recovery}")
        return f"{last.firmware}, safe when its port was last opened"

    def profile(self) -> str:
        if error_mm := self._status.get("error_mm"):
            return f"in use by the server, with an error of {error_mm} mm"
        if not (profile := Profile.load(user_dir())):
            recovery = (
                "Run `physiclaw serve` and follow the console's Set-up, or `physiclaw calibrate`."
            )
            raise PhysiclawError("profile", "the rig is not calibrated", recovery)
        return f"calibrated, with an error of {profile.error_mm} mm"

    def worker(self) -> str:
        if served := self._served("worker"):
            return f"{served['state']} in the server"
        with closing(WorkerManager(self._settings.desktop, Clock(), user_dir())) as worker:
            worker.start()
            height, width = worker.ask("capture", known=None)["shape"]
        return f"captures {width}×{height}, and lacks no permission"

    def reminder(self) -> str:
        if warning := host.reminder(self._settings.desktop.python):
            raise CautionError(warning.reason, warning.recovery)
        return "no monthly approval is known to be due"

    def stop(self) -> str:
        if self._status.get("stopped") and self._status["problem"]:
            raise error_from_json(self._status["problem"])
        if not self._status:
            Latch(user_dir()).check()
        return "the emergency stop is off"

    def key(self) -> str:
        try:
            endpoint = choose(self._settings)
        except PhysiclawError as error:
            reason = f"{error.reason}; only `run` and `watch` need a model"
            raise CautionError(reason, error.recovery) from error
        tokens = try_model(endpoint)
        return f"{endpoint.provider}, {endpoint.model}; it called a tool, for {tokens} tokens"

    def skills(self) -> str:
        problems: list[str] = []
        count = len(skills_in(user_dir(), problems.append))
        if problems:
            raise CautionError("; ".join(problems), "Correct it, or `physiclaw skill remove` it.")
        return f"{count} can be loaded"

    @cached_property
    def _saved(self) -> Profile | None:
        try:
            return Profile.load(user_dir())
        except PhysiclawError:  # its own check tells of that
            return None

    def _served(self, device: str) -> dict[str, Any] | None:
        """The server's word on a device that it owns."""
        status: dict[str, Any] | None = self._status.get(device)
        if status and status["error"]:
            raise error_from_json(status["error"])
        return status
