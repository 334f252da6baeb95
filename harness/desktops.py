"""An X server of the tests' own, with Debian's programs on it."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from harness.resources import missing


@contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


@contextmanager
def display(folder, size, **environment):
    """Yields a function that starts a program and returns its window."""
    if sys.platform != "linux" or not all(map(shutil.which, ["Xvfb", "xdotool", "mousepad"])):
        missing("Linux, with xvfb, xdotool, galculator and mousepad")
    with ExitStack() as stack:
        screen = ["-screen", 0, f"{size}x24", "-nolisten", "tcp", "-noreset"]
        x = stack.enter_context(running("Xvfb", "-displayfd", 1, *screen, stdout=subprocess.PIPE))
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("DISPLAY", f":{int(x.stdout.readline())}")
        patch.delenv("WAYLAND_DISPLAY", raising=False)
        alone = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "GTK_"))}
        alone |= {"HOME": str(folder), "NO_AT_BRIDGE": "1", "GSETTINGS_BACKEND": "memory"}
        alone |= {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "LC_ALL": "C.UTF-8", **environment}

        def start(program, *arguments):
            stack.enter_context(running(program, *arguments, env=alone))
            return xdotool("search", "--sync", "--onlyvisible", "--class", program).split()[-1]

        yield start
