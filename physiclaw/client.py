"""The tools of a running server, over HTTP."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Literal
from urllib.parse import quote

import httpx2

from physiclaw.clock import Clock
from physiclaw.control.contract import Contract
from physiclaw.control.protocol import Spec
from physiclaw.control.result import Result
from physiclaw.errors import PhysiclawError, error_from_json
from physiclaw.gestures import Button, Speed
from physiclaw.listing import Box, Element
from physiclaw.settings import token

DEFAULT_PORT = 8048
DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}"
LEASE_HEADER = "Physiclaw-Lease"
OWNER_HEADER = "Physiclaw-Owner"
HURRY_HEADER = "Physiclaw-Hurry"
DeviceKind = Literal["rig", "twin", "desktop"]

Target = str | int | Element | Box | Sequence[float] | Mapping[str, Any]
"""A label, an id in the latest listing, one of its elements, a box, or a target's fields."""


class NoServerError(PhysiclawError):
    pass


class Connection:
    def __init__(self, url: str, token: str | None = None) -> None:
        self.url, self.clock = url.rstrip("/"), Clock()
        token = token or os.environ.get("PHYSICLAW_TOKEN")
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._options: dict[str, Any] = {
            "timeout": 180,
            "trust_env": False,  # a proxy has no business between us and the rig
            "verify": not url.startswith("http://"),  # loading the certificates is slow
            # A kept connection that lapses as it is used looks like a call that may have run.
            "limits": httpx2.Limits(max_keepalive_connections=0),
        }
        self._http = httpx2.Client(**self._options)

    def as_owner(self) -> Connection:
        """A copy that speaks for the owner, if the server has this machine's owner token."""
        owner = copy(self)
        owner.headers = self.headers | {OWNER_HEADER: token("owner-token")}
        return owner

    def device_kind(self) -> DeviceKind:
        status = self.request("GET", "status")
        return "twin" if status["twin"] else "desktop" if "worker" in status else "rig"

    def offered(self) -> list[Spec]:
        return [Spec(**spec) for spec in self.request("GET", "tools")["body"]]

    def call(self, tool: str, arguments: Mapping[str, Any], *, lease: str = "") -> Result:
        # The name may be a model's invention, and must stay one part of the address.
        route = f"tools/{quote(tool, safe='').replace('.', '%2E').replace('%2F', '_') or '_'}"
        return Result.from_json(self.request("POST", route, arguments, lease))

    def take_lease(self, contract: Contract | None = None, run: str = "") -> str:
        terms = {"contract": contract.model_dump(), "run": run} if contract else None
        return str(self.request("POST", "lease", terms)["lease"])

    def take_chat_lease(self, task: str = "") -> str:
        return str(self.request("POST", "lease/chat", lease=task)["lease"])

    def end_lease(self, lease: str, status: str = "", summary: str = "") -> None:
        self.request("DELETE", "lease", {"status": status, "summary": summary}, lease)

    def keep_secret(self, lease: str, value: str) -> str:
        return str(self.request("POST", "lease/secret", {"value": value}, lease)["name"])

    def approvals(self) -> dict[str, str]:
        return dict(self.request("GET", "approvals"))

    def answer(self, name: str, yes: bool) -> None:
        self.request("POST", f"approvals/{name}", {"approve": yes})

    async def call_async(self, tool: str, arguments: Mapping[str, Any]) -> Result:
        """For MCP. Cancelling it hangs up, and the server then presses nothing further."""
        with self._failures():
            async with httpx2.AsyncClient(
                headers=self.headers | {HURRY_HEADER: "yes"}, **self._options
            ) as http:
                reply = await http.post(f"{self.url}/api/tools/{tool}", json=arguments)
            return Result.from_json(_answer(reply))

    def request(
        self, method: str, route: str, body: Mapping[str, Any] | None = None, lease: str = ""
    ) -> Any:
        url = f"{self.url}/api/{route}"
        headers = self.headers | ({LEASE_HEADER: lease} if lease else {})
        with self._failures():
            return _answer(self._http.request(method, url, json=body, headers=headers))

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, KeyError, TypeError) as error:
            absent = isinstance(error, httpx2.ConnectError)
            raise (NoServerError if absent else PhysiclawError)(
                "server",
                f"no physiclaw server {'is running' if absent else 'answered'} at {self.url}",
                "Start one with `physiclaw serve`, or correct the address (PHYSICLAW_URL)."
                + ("" if absent else " A call that was under way may have pressed."),
            ) from error


def _answer(reply: httpx2.Response) -> Any:
    answer = reply.json()
    if reply.is_success:
        return answer
    raise error_from_json(answer)


def _target(target: Target | None) -> dict[str, Any]:
    if target is None:
        return {}
    if isinstance(target, Mapping):
        return dict(target)
    if isinstance(target, str | int):
        return {"label" if isinstance(target, str) else "id": target}
    return {"bbox": list(target.bbox if isinstance(target, Element) else target)}


class Client:
    """Each method is the tool of the same name, and raises `PhysiclawError` if it fails."""

    def __init__(self, url: str, token: str | None = None) -> None:
        self._connection = Connection(url, token)

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> Result:
        return self._connection.call(tool, arguments or {})

    def status(self) -> dict[str, Any]:
        return dict(self._connection.request("GET", "status"))

    def stop(self) -> None:
        """The emergency stop."""
        self._connection.request("POST", "stop")

    @contextmanager
    def lease(self) -> Iterator[None]:
        """Keep other callers out meanwhile. It lapses after two minutes without a call."""
        connection = self._connection
        connection.headers[LEASE_HEADER] = connection.take_lease()
        try:
            yield
        finally:
            connection.end_lease(connection.headers.pop(LEASE_HEADER))

    def peek(self, *, image: bool = False, anew: bool = False) -> Result:
        return self.call("peek", {"image": image, "anew": anew})

    def screenshot(self, *, image: bool = False) -> Result:
        return self.call("screenshot", {"image": image})

    def capture_screen(self) -> Result:
        return self.call("capture_screen")

    def describe_scene(self) -> Result:
        return self.call("describe_scene")

    def locate_element(self, label: str) -> Result:
        return self.call("locate_element", {"label": label})

    def read_text(self, bbox: Box | Sequence[float] | None = None) -> Result:
        return self.call("read_text", {"bbox": bbox and list(bbox)})

    def read_list(self, within: Target | None = None, *, limit: int = 300) -> Result:
        """The result's `data["lines"]` has them, and `data["complete"]` says if that is all."""
        return self.call("read_list", {"within": _target(within) or None, "limit": limit})

    def slide(self, target: Target, to: float | None = None, *, value: str | None = None) -> Result:
        return self.call("slide", _target(target) | {"to": to, "value": value})

    def fill(self, fields: Sequence[Mapping[str, Any]], *, close_keyboard: bool = False) -> Result:
        """Each of `fields` has `into`, a target, and `text` or `secret`."""
        entries = [{**each, "into": _target(each.get("into"))} for each in fields]
        return self.call("fill", {"fields": entries, "close_keyboard": close_keyboard})

    def tap(self, target: Target | None = None, **more: str | int) -> Result:
        """`more` is the rest of a target, such as `icon="send"`, `right_of="Tea"` or `index=1`."""
        return self.call("tap", _target(target) | more)

    def double_tap(self, target: Target | None = None, **more: str | int) -> Result:
        return self.call("double_tap", _target(target) | more)

    def long_press(self, target: Target | None = None, **more: str | int) -> Result:
        return self.call("long_press", _target(target) | more)

    def drag(self, start: Target, end: Target, *, hold: bool | None = None) -> Result:
        return self.call("drag", {"start": _target(start), "end": _target(end), "hold": hold})

    def pick(self, label: str, within: Target | None = None) -> Result:
        return self.call("pick", {"label": label, "within": _target(within) or None})

    def swipe(
        self,
        target: Target,
        direction: Literal["up", "down", "left", "right"],
        size: Literal["s", "m", "l", "xl", "xxl"] = "m",
        speed: Speed = "medium",
        **more: str | int,
    ) -> Result:
        how = {"direction": direction, "size": size, "speed": speed}
        return self.call("swipe", _target(target) | how | more)

    def scroll_to(
        self,
        label: str,
        direction: Literal["down", "up", "left", "right"] = "down",
        within: Target | None = None,
    ) -> Result:
        how = {"direction": direction, "within": _target(within) or None}
        return self.call("scroll_to", {"label": label, **how})

    def wait_for(
        self,
        label: str | None = None,
        *,
        contains: str | None = None,
        gone: bool = False,
        screen: Literal["still", "changed"] | None = None,
        timeout_s: float = 10,
    ) -> Result:
        """For a whole `label`, for one that `contains` these words, or for the `screen`."""
        words = {"label": label, "contains": contains, "screen": screen}
        return self.call("wait_for", words | {"gone": gone, "timeout_s": timeout_s})

    def type_text(
        self,
        text: str | None = None,
        *,
        secret: str | None = None,
        into: Target | None = None,
        clear: bool = False,
        method: Literal["auto", "paste", "keys"] = "auto",
        submit: bool = False,
        close_keyboard: bool = False,
    ) -> Result:
        field = None if into is None else _target(into)
        how = {"into": field, "clear": clear, "method": method}
        after = {"submit": submit, "close_keyboard": close_keyboard}  # which a desktop lacks
        how |= {key: True for key, wanted in after.items() if wanted}
        return self.call("type_text", {"text": text, "secret": secret, **how})

    def send_to_clipboard(self, text: str) -> Result:
        return self.call("send_to_clipboard", {"text": text})

    def sequence(self, actions: Sequence[Mapping[str, Any]]) -> Result:
        return self.call("sequence", {"actions": list(actions)})

    def open_app(self, name: str) -> Result:
        return self.call("open_app", {"name": name})

    def home_screen(self) -> Result:
        return self.call("home_screen")

    def go_back(self) -> Result:
        return self.call("go_back")

    def force_quit(self) -> Result:
        return self.call("force_quit")

    def unlock_phone(self) -> Result:
        return self.call("unlock_phone")

    def click(
        self, target: Target | None = None, button: Button = "left", **more: str | int
    ) -> Result:
        return self.call("click", _target(target) | more | {"button": button})

    def double_click(self, target: Target | None = None, **more: str | int) -> Result:
        return self.call("double_click", _target(target) | more)

    def scroll(
        self,
        direction: Literal["down", "up", "left", "right"],
        amount: int = 5,
        at: Target | None = None,
    ) -> Result:
        over = None if at is None else _target(at)
        return self.call("scroll", {"direction": direction, "amount": amount, "at": over})

    def press_key(self, key: str) -> Result:
        return self.call("press_key", {"key": key})

    def open_url(self, url: str) -> Result:
        return self.call("open_url", {"url": url})

    def run_shell(self, command: str, stdin: str = "", timeout_s: float = 10) -> Result:
        return self.call("run_shell", {"command": command, "stdin": stdin, "timeout_s": timeout_s})

    def pause(self) -> Result:
        return self.call("pause")

    def resume(self) -> Result:
        return self.call("resume")


def server_url() -> str:
    return os.environ.get("PHYSICLAW_URL") or DEFAULT_URL


def connect(url: str | None = None, token: str | None = None) -> Client:
    """A client for the server at `url`: by default PHYSICLAW_URL, or else this machine's."""
    return Client(url or server_url(), token)


def running_server() -> Connection | None:
    """The server that owns the hardware. One that PHYSICLAW_URL names has to be there."""
    named = os.environ.get("PHYSICLAW_URL")
    server = Connection(named or DEFAULT_URL)
    try:
        server.request("GET", "status")
    except NoServerError:
        if named:
            raise
        return None
    return server
