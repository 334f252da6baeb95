"""`serve`, and the commands that look after a rig: `status`, `stop` and `retry`."""

from __future__ import annotations

import json
import signal
import time
from contextlib import ExitStack
from typing import Annotated, Any

import typer

from physiclaw.cli.options import AsJson, Sim, SimScreen, SimSeed, running_server, tell
from physiclaw.errors import PhysiclawError


def _announce(event: dict[str, Any]) -> None:
    if "device" in event:
        error = event["error"]
        detail = f": {error['reason']}. {error['recovery']}" if error else ""
        tell(f"{event['device']} {event['state']}{detail}")
    elif "stopped" in event:
        tell("emergency stop" if event["stopped"] else "emergency stop cleared")


def serve(
    port: Annotated[
        int, typer.Option(min=1, max=65534, help="The phone's routes are on the next port.")
    ] = 8048,
    sim: Sim = False,
    sim_seed: SimSeed = None,
    sim_screen: SimScreen = None,
) -> None:
    """Own the rig, and serve its tools to the other commands and over HTTP."""
    from physiclaw.cli.seeing import load_eyes
    from physiclaw.cli.wiring import make_twin, wire
    from physiclaw.hosting import hosted
    from physiclaw.server.app import control_app
    from physiclaw.settings import load_settings, user_dir

    settings = load_settings()
    simulated = sim or sim_seed is not None or sim_screen
    twin, folder = make_twin(sim_seed or 0, sim_screen) if simulated else (None, user_dir())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        wired = stack.enter_context(
            wire(
                settings,
                folder,
                twin,
                phone_port=port + 1,
                eyes=lambda: load_eyes(settings, fetch=True),
            )
        )
        rig, gate = wired.rig, wired.gate
        app = control_app(rig, gate, wired.helper)
        if twin:
            app.get("/sim/state", include_in_schema=False)(twin.state)
        stack.enter_context(rig.events.listening(_announce))
        try:
            with gate.exclusive("starting"):
                stack.enter_context(hosted(app, "127.0.0.1", port))
                wired.eyes()
                rig.start()
                if twin and wired.helper:
                    rig.calibrate(wired.helper, tell)
                    twin.clock.go_live()
            problem = rig.status()["problem"]
            tell(f"Serving {'the twin' if twin else 'the rig'} at http://127.0.0.1:{port}")
            tell(f"Not ready.\n{PhysiclawError(**problem)}" if problem else "Ready.")
            while True:
                time.sleep(3600)
        except KeyboardInterrupt:
            if gate.doing:
                rig.stop()


def status(as_json: AsJson = False) -> None:
    """Say whether the server's rig is ready and, if not, why."""
    if not (server := running_server()):
        raise PhysiclawError("server", "no server is running", "Start `physiclaw serve`.")
    _report(server.request("GET", "status"), as_json)


def _report(now: dict[str, Any], as_json: bool = False) -> None:
    if as_json:
        print(json.dumps(now))
    elif now["problem"]:
        raise PhysiclawError(**now["problem"])
    else:
        print(
            f"Ready: {now['arm']['firmware']}, calibrated to {now['error_mm']} mm, "
            f"coil at {now['arm']['heat']:.0%} of its heat budget."
        )


def stop(
    clear: Annotated[bool, typer.Option("--clear", help="Allow motion again.")] = False,
) -> None:
    """Emergency stop: brake, cut the coil, and refuse to move until cleared."""
    from physiclaw.arm.state import Latch
    from physiclaw.settings import user_dir

    # The file comes first: it stops any process on this machine, with or without a server.
    latch = Latch(user_dir())
    latch.clear() if clear else latch.set()
    if server := running_server():
        server.request("DELETE" if clear else "POST", "stop")
    print("Cleared." if clear else "Stopped. `physiclaw stop --clear` allows motion again.")


def retry() -> None:
    """Open the camera and the arm again. Opening the arm's port can drop the stylus."""
    if server := running_server():
        _report(server.request("POST", "retry"))
        return
    from physiclaw.cli.wiring import wire
    from physiclaw.settings import load_settings, user_dir

    with wire(load_settings(), user_dir()) as wired:
        wired.rig.start(attended=True)
        wired.rig.require().parked_frame()
        _report(wired.rig.status())
