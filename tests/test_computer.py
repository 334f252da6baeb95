"""The owner's computer: its proxies, firewall, keychain and files."""

import json
import os
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from urllib.request import proxy_bypass

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail
from typer.testing import CliRunner

from physiclaw import files, keychain, proxies
from physiclaw.brain.providers import choose
from physiclaw.bridge import addresses
from physiclaw.cli.app import app
from physiclaw.errors import PhysiclawError
from physiclaw.settings import Settings
from physiclaw.setup.checks import CautionError, Checks


def test_a_remote_model_is_reached_through_a_socks_proxy_however_that_is_spelt(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("https_proxy", f"socks://127.0.0.1:{proxy.getsockname()[1]}")
        client = proxies.http_client("https://model.invalid")

        def ask():
            with suppress(Exception):
                client.get("https://model.invalid", timeout=1)

        threading.Thread(target=ask, daemon=True).start()
        proxy.settimeout(5)
        with proxy.accept()[0] as caller:
            assert caller.recv(1) == b"\x05"
    monkeypatch.setenv("https_proxy", "socks4://me:hunter2@127.0.0.1:1")
    with pytest.raises(PhysiclawError, match="HTTPS_PROXY") as refusal:
        proxies.http_client("https://model.invalid")
    assert "hunter2" not in str(refusal.value)


def test_other_libraries_are_told_to_keep_loopback_calls_from_the_proxy(monkeypatch):
    monkeypatch.setattr(os, "environ", {"HTTP_PROXY": "socks://proxy:1", "NO_PROXY": "intranet"})
    proxies.correct_environment()
    assert all(map(proxy_bypass, ("localhost:80", "127.0.0.1", "intranet")))
    assert (os.environ["http_proxy"], proxy_bypass("example.com")) == ("socks5://proxy:1", False)


@pytest.fixture
def computer(monkeypatch, tmp_path):
    def computer(system="linux", release="6.8.0", **outputs):
        def run(command, **_):
            return subprocess.CompletedProcess(command, 0, outputs.get(Path(command[0]).stem, ""))

        monkeypatch.setattr("sys.platform", system)
        monkeypatch.setattr("platform.release", lambda: release)
        monkeypatch.setattr("socket.gethostname", lambda: "desk.example.com")
        monkeypatch.setattr(subprocess, "run", run)
        (tmp_path / "ufw").write_text(outputs.get("ufw", "ENABLED=no"))
        monkeypatch.setattr(addresses, "_UFW", tmp_path / "ufw")
        return Checks(8048).network()

    return computer


def test_doctor_notices_wsl_and_offers_the_computers_name(computer):
    wsl = "5.15.167.4-microsoft-standard-WSL2"
    with pytest.raises(PhysiclawError, match=r"(?s)under WSL.*mirrored"):
        computer(release=wsl, wslinfo="nat")
    assert "http://desk.local:8049" in computer(release=wsl, wslinfo="mirrored")
    assert "http://Studio.local:8049" in computer("darwin", scutil="Studio")


@pytest.mark.parametrize(
    ("system", "outputs"),
    [
        ("linux", {"ufw": "ENABLED=yes"}),
        ("linux", {"firewall-cmd": "running"}),
        ("darwin", {"socketfilterfw": "Firewall is enabled. (State = 1)"}),
        ("win32", {"powershell": "False\nTrue\nTrue"}),
    ],
)
def test_doctor_warns_of_a_firewall_that_is_on(computer, system, outputs):
    assert "desk.local" in computer(system, socketfilterfw="Firewall is disabled. (State = 0)")
    with pytest.raises(CautionError, match="may keep the phone out"):
        computer(system, **outputs)


@pytest.mark.parametrize("refusals", [3, 1000])
def test_a_file_that_another_process_has_open_is_waited_for(tmp_path, monkeypatch, refusals):
    replace, left = Path.replace, iter(range(refusals))

    def as_on_windows(path, target):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    (path := tmp_path / "user/file").write_bytes(b"old\n")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr("time.sleep", lambda _: None)
    files.append_line(path, "more", limit=1)
    with suppress(PhysiclawError):
        files.write_atomically(path, b"new")
    assert path.read_bytes() == (b"new" if refusals == 3 else b"old\nmore\n")
    assert list(path.parent.iterdir()) == [path]


class InMemory(KeyringBackend, dict):
    priority = 0

    def get_password(self, service, name):
        return self.get((service, name))

    def set_password(self, service, name, value):
        self[service, name] = value

    def delete_password(self, service, name):
        del self[service, name]


def secret(*arguments, value=None):
    return CliRunner().invoke(app, ["secret", *arguments], input=value)


def test_secrets_and_keys_come_from_the_keychain_and_no_key_can_be_typed(monkeypatch, user_dir):
    monkeypatch.setattr(keyring.core, "_keyring_backend", InMemory())
    for name, value in (("Passcode", "246810"), ("ANTHROPIC_API_KEY", "sk-1"), ("pin", "1357")):
        assert value not in secret("set", name, value=f"{value}\r\n").output
    monkeypatch.setenv("PHYSICLAW_SECRET_PIN", "0000")
    assert keychain.load_secrets() == {"passcode": "246810", "pin": "0000"}
    assert choose(Settings()).api_key == "sk-1"
    assert secret("remove", "PHYSICLAW_SECRET_PASSCODE").exit_code == 0
    assert secret("list").output.split() == ["anthropic_api_key", "pin"]
    assert json.loads((user_dir / "keychain.json").read_text()) == {
        "version": 1,
        "names": ["anthropic_api_key", "pin"],
    }

    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    assert "locked or missing" in secret("set", "other", value="x").exception.reason
    assert (keychain.load_secrets(), len(keychain.names())) == ({"pin": "0000"}, 2)
