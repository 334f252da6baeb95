"""`mcp`: the tools on standard input and output."""

from __future__ import annotations

import _thread
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from physiclaw.cli.connecting import suitable_server
from physiclaw.cli.options import DelegateOnly, Device, Port, device_options
from physiclaw.cli.serving import serving
from physiclaw.client import DEFAULT_PORT, Connection, NoServerError
from physiclaw.control.protocol import Spec
from physiclaw.control.tools import PHONE_TOOLS
from physiclaw.control.tools.desktop import desktop_tools
from physiclaw.errors import BusyError, PhysiclawError, error_from_json
from physiclaw.settings import load_settings

if TYPE_CHECKING:
    from physiclaw.control.result import Result

# The call that waited for the start still needs time of its own, within a client's 60 s.
_STARTING_S = 20
_FROM_A_TERMINAL = (
    "Run `physiclaw serve` from a terminal, and call again. On macOS, a program that a desktop "
    "client starts is not allowed the camera."
)


@device_options()
def mcp(device: Device, port: Port = DEFAULT_PORT, delegate_only: DelegateOnly = False) -> None:
    """Serve the tools to one MCP client on stdio, through the running server or as one."""
    import anyio
    from mcp.server.stdio import stdio_server

    from physiclaw.control.gate import CAPTURE
    from physiclaw.server.mcp import mcp_server
    from physiclaw.server.rights import Rights
    from physiclaw.tasks.delegation import CALLS, DELEGATED

    settings, wanted, server = load_settings(), threading.Event(), Future[Connection | None]()
    no_camera: list[PhysiclawError] = []

    def running() -> Connection | None:
        any_such = Device(sim=device.is_twin, desktop=device.desktop)
        return suitable_server(any_such) if port == DEFAULT_PORT else None

    def connection() -> Connection:
        return server.result() or running() or started_later()

    def started_later() -> Connection:
        try:
            (found := Connection(f"http://127.0.0.1:{port}")).request("GET", "status")
        except NoServerError:
            raise no_camera[0] from None
        return found

    def own_server(stack: ExitStack) -> Connection | None:
        """A rig that we cannot see is let go of, so that a `serve` in a terminal can have it."""
        own = stack.enter_context(serving("127.0.0.1", port, device, delegate_only))
        if device != Device() or not (error := own.request("GET", "status")["camera"]["error"]):
            return own
        no_camera.append(error_from_json(error).reworded(recovery=_FROM_A_TERMINAL))
        stack.close()
        return None

    def offered() -> list[Spec]:
        own = desktop_tools(shell=settings.desktop.shell) if device.desktop else PHONE_TOOLS
        specs = [tool.spec for tool in own.values()] + [each.spec for each in (CAPTURE, *CALLS)]
        with suppress(PhysiclawError):  # each call will tell the client what is wrong
            if found := (server.done() and server.result()) or running():
                specs = [Spec(**spec) for spec in found.request("GET", "tools")["served"]]
        wanted.set()
        return [spec for spec in specs if spec.name in DELEGATED or not delegate_only]

    async def call(tool: str, arguments: Mapping[str, Any]) -> Result:
        wanted.set()
        Rights("", delegate_only).admit(tool, arguments, owner=False)
        with anyio.move_on_after(_STARTING_S):
            while not server.done():
                await anyio.sleep(0.05)
        if not server.done():
            raise BusyError("the rig is still starting", "Call again in a moment.")
        return await connection().call_async(tool, arguments)

    def answer(name: str, yes: bool) -> None:
        connection().as_owner().answer(name, yes)

    tools = mcp_server(offered, call, answer if settings.policy.elicitation else None)

    async def converse() -> None:
        try:
            async with stdio_server() as (reader, writer):
                await tools.run(reader, writer, tools.create_initialization_options())
        finally:
            _thread.interrupt_main()

    # The client is answered from a thread, since macOS wants the camera opened on the main one.
    threading.Thread(target=anyio.run, args=(converse,), daemon=True).start()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        while not wanted.wait(0.1):
            pass
        try:
            server.set_result(running() or own_server(stack))
        except PhysiclawError as error:
            server.set_exception(error)  # each call tells the client what is wrong
        while True:
            time.sleep(0.1)
