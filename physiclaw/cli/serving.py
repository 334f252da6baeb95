"""`serve`, and the commands that look after a rig: `status`, `stop` and `retry`."""

from __future__ import annotations

import json
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Any

import typer

from physiclaw.cli.connecting import watch_loop_for
from physiclaw.cli.options import (
    AsJson,
    DelegateOnly,
    Device,
    Port,
    device_options,
    printable,
    tell,
)
from physiclaw.cli.terms import Allowance, Allowed, Secrets, contract_of
from physiclaw.client import DEFAULT_PORT, DEFAULT_URL, Connection, running_server
from physiclaw.errors import PhysiclawError, StoppedError, error_from_json
from physiclaw.latch import Latch
from physiclaw.settings import load_settings, token, user_dir


def _announce(event: dict[str, Any]) -> None:
    if "device" in event:
        error = event["error"]
        detail = f": {error['reason']}. {error['recovery']}" if error else ""
        tell(f"{event['device']} {event['state']}{detail}")
    elif "stopped" in event:
        tell("emergency stop" if event["stopped"] else "emergency stop cleared")


@contextmanager
def serving(
    host: str, port: int, device: Device, delegate_only: bool = False
) -> Iterator[Connection]:
    """Own the rig, the desktop or the chosen twin, and serve it."""
    from physiclaw.cli.seeing import load_parser
    from physiclaw.cli.twin_routes import twin_routes
    from physiclaw.cli.wiring import wire
    from physiclaw.control.gate import STARTING
    from physiclaw.hosting import hosted
    from physiclaw.server.app import control_app
    from physiclaw.server.idling import idling
    from physiclaw.server.rights import Rights
    from physiclaw.tasks.agent import Agent
    from physiclaw.tasks.delegation import Delegation

    settings, url = load_settings(), f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
    parser = cache(partial(load_parser, settings, fetch=True))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        wired = stack.enter_context(wire(settings, device, phone_port=port + 1, parser=parser))
        rig, gate, twin = wired.devices, wired.gate, wired.twin
        if url != DEFAULT_URL:
            gate.state.approvals.answer_with = f"PHYSICLAW_URL={url} physiclaw approve"
        tasks = Delegation(gate, lambda: Agent.of(load_settings()), rig.events.publish)
        app = control_app(
            rig,
            gate,
            wired.helper,
            tasks,
            owner_token=token("owner-token"),
            access_token="" if host == "127.0.0.1" else token("access-token"),
            elicitation=settings.policy.elicitation,
            delegate_only=delegate_only,
        )
        if twin:
            routes = twin_routes(twin, gate, Rights(token("owner-token"), delegate_only))
            app.include_router(routes, include_in_schema=False)
        stack.enter_context(rig.events.listening(_announce))

        def start() -> None:
            if device.sim_set_up:
                rig.start()
            else:
                wired.start(tell)
            if twin:
                twin.clock.go_live()

        def start_once_cleared() -> None:
            while twin and not wired.rig.calibrated:
                while rig.status()["stopped"]:
                    time.sleep(0.2)
                with suppress(PhysiclawError), gate.exclusive(STARTING):  # the status tells of it
                    start()
                    tell("Ready.")
                if not rig.status()["stopped"]:
                    return

        try:
            with gate.exclusive(STARTING):
                stack.enter_context(hosted(app, host, port))
                parser()
                try:
                    start()
                except StoppedError:
                    threading.Thread(target=start_once_cleared, daemon=True).start()
            if not device.desktop:
                stack.enter_context(idling(gate, wired.rig))
            problem = rig.status()["problem"]
            body = "twin" if twin else "desktop" if device.desktop else "rig"
            tell(f"Serving the {body} at {url}, with MCP at {url}/mcp")
            # The link carries the owner's token, which is for a person's eyes and not for a log.
            tell(
                f"Console: {url}/"
                + (f"#token={token('owner-token')}" if sys.stderr.isatty() else "")
            )
            if host != "127.0.0.1":
                tell(f"Other machines need the token in {user_dir() / 'access-token'}.")
            tell(f"Not ready.\n{error_from_json(problem)}" if problem else "Ready.")
            yield Connection(url, None if host == "127.0.0.1" else token("access-token"))
        finally:
            tasks.close()
            if gate.activity.is_work:
                rig.stop()


@device_options()
def serve(
    device: Device,
    port: Port = DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Callers from elsewhere need a token.")
    ] = "127.0.0.1",
    delegate_only: DelegateOnly = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Also do what `physiclaw watch` does.")
    ] = False,
    tools: Allowed = None,
    secrets: Secrets = None,
    allowance: Allowance = None,
    sim_set_up: Annotated[
        bool, typer.Option("--sim-set-up", help="A twin that is not set up, to try the guide on.")
    ] = False,
) -> None:
    """Own the rig, serve its tools to the other commands, over REST and over MCP, and run jobs."""
    from physiclaw.tasks.watch_loop import require_something_to_watch

    settings, terms, device = load_settings(), None, replace(device, sim_set_up=sim_set_up)
    if watch:
        require_something_to_watch(settings)
        goal = settings.watch.instruction or settings.watch.owner
        terms = contract_of(goal=goal, tools=tools, secrets=secrets, allowance=allowance)
    elif tools or secrets or allowance:
        raise typer.BadParameter("--tool, --secret and --allow-pay go with --watch")
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        server = stack.enter_context(serving(host, port, device, delegate_only))
        try:
            watch_loop = watch_loop_for(server, device, settings, terms)
            (thread := threading.Thread(target=watch_loop.run, name="watch", daemon=True)).start()
            stack.callback(thread.join, 10)
            stack.callback(watch_loop.stop)
        except PhysiclawError as error:
            tell(f"No job will run.\n{error}")
        while True:
            time.sleep(3600)


def status(as_json: AsJson = False) -> None:
    """Say whether the server's rig is ready and, if not, why."""
    if not (server := running_server()):
        raise PhysiclawError("server", "no server is running", "Start `physiclaw serve`.")
    _report(server.request("GET", "status"), as_json)
    for name, what in {} if as_json else server.approvals().items():
        print(printable(f"Waiting for `physiclaw approve {name}`: {what}"))


def _report(now: dict[str, Any], as_json: bool = False) -> None:
    if as_json:
        print(json.dumps(now))
    elif now["problem"]:
        raise error_from_json(now["problem"])
    elif "worker" in now:
        warnings = (f"{each['reason']}. {each['recovery']}" for each in now["warnings"])
        print("Ready: the desktop.", *warnings, sep="\n")
    else:
        print(
            f"Ready: {now['arm']['firmware']}, calibrated to {now['error_mm']} mm, "
            f"coil at {now['arm']['heat']:.0%} of its heat budget."
        )


def stop(
    clear: Annotated[bool, typer.Option("--clear", help="Allow motion again.")] = False,
) -> None:
    """Emergency stop: brake, cut the coil, and refuse to move until cleared."""
    latch = Latch(user_dir())
    was_set = bool(latch)
    saved = clear or latch.set()  # first, as the file stops any process here, server or not
    try:
        server = running_server()
    except PhysiclawError as error:
        server = None
        tell(f"Only this machine's rig was reached: {error.reason}.")
    if not (saved or server):
        reason = f"nothing was stopped: no server answers, and {user_dir()} cannot be written to"
        raise StoppedError(reason, "Switch the rig off.")
    twin = server and server.request("DELETE" if clear else "POST", "stop")["twin"]
    if (clear and not twin) or (twin and not was_set):  # each twin has a stop of its own
        latch.clear()
    for folder in user_dir().glob("sim/seed-*") if clear else ():
        Latch(folder).clear()
    stopped = "Stopped, until `physiclaw stop --clear`. If the stylus is down, switch the rig off."
    print("Cleared." if clear else stopped)
    if twin:
        tell("That was the twin. A real rig's stop is as it was.")


def retry() -> None:
    """Open the camera and the arm again. Opening the arm's port can drop the stylus."""
    if server := running_server():
        _report(server.request("POST", "retry"))
        return
    from physiclaw.cli.wiring import wire

    with wire(load_settings(), Device()) as wired:
        wired.rig.start(attended=True)
        wired.rig.require().parked_frame()
        _report(wired.rig.status())
