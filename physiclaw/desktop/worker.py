"""The process that captures the screen and works the mouse and keyboard.

Another interpreter may run this file, so it needs only the standard library, mss and pynput. A line
of JSON asks, and a line answers, followed by `size` bytes of pixels. A line with `corner` in it
comes unasked. It ends when its input closes.
"""

from __future__ import annotations

import ctypes
import json
import os
import sys
import threading
import time
import zlib
from typing import Any

_CORNER = 2


def lacking() -> list[str]:
    """The permissions that macOS has not granted. Without them, nothing would raise an error."""
    checks = {
        "Screen Recording": ("CoreGraphics", "CGPreflightScreenCaptureAccess"),
        "Accessibility": ("ApplicationServices", "AXIsProcessTrusted"),
    }
    names = []
    for name, (framework, function) in checks.items() if sys.platform == "darwin" else ():
        library = ctypes.CDLL(f"/System/Library/Frameworks/{framework}.framework/{framework}")
        granted = getattr(library, function)
        granted.restype = ctypes.c_bool
        if not granted():
            names.append(name)
    return names


class CornerError(Exception):
    pass


class Worker:
    """Each public method answers the request of its name."""

    def __init__(self, monitor: int) -> None:
        import mss

        if sys.platform == "darwin":
            import mss.darwin

            mss.darwin.IMAGE_OPTIONS = 0  # a Retina screen's own pixels
        self._screen = mss.MSS()  # first, as on Windows it changes what a coordinate means
        if monitor >= (count := len(self._screen.monitors)):
            raise ValueError(f"`desktop.monitor` is {monitor}, and there are only {count - 1}")
        self._monitors = self._screen.monitors[1:]
        self._monitor = self._screen.monitors[monitor]

        from pynput import keyboard, mouse

        self._mouse, self._buttons = mouse.Controller(), mouse.Button
        self._keyboard, self._named = keyboard.Controller(), keyboard.Key
        threading.Thread(target=self._watch, args=(mouse.Controller(),), daemon=True).start()

    def _cornered(self, pointer: Any) -> bool:
        x, y = pointer.position
        return any(
            min(abs(x - m["left"]), abs(m["left"] + m["width"] - 1 - x)) < _CORNER
            and min(abs(y - m["top"]), abs(m["top"] + m["height"] - 1 - y)) < _CORNER
            for m in self._monitors
        )

    def _watch(self, pointer: Any) -> None:
        was = True  # a pointer that starts in a corner was not moved there
        try:
            while True:
                if (now := self._cornered(pointer)) and not was:
                    say({"corner": True})
                was = now
                time.sleep(0.02)
        finally:
            os._exit(1)  # nothing may go on without its emergency stop

    def _check(self) -> None:
        if self._cornered(self._mouse):
            raise CornerError

    def _move(self, x: float, y: float) -> None:
        self._check()
        m, edge = self._monitor, _CORNER + 1
        across = min(max(edge, int(x * m["width"])), m["width"] - 1 - edge)
        down = min(max(edge, int(y * m["height"])), m["height"] - 1 - edge)
        self._mouse.position = m["left"] + across, m["top"] + down
        time.sleep(0.06)  # a program has to learn that the pointer is over a control
        self._check()

    def hello(self) -> dict[str, Any]:
        return {}

    def capture(self, known: int | None) -> dict[str, Any]:
        """The pixels are left out if their checksum is the `known` one."""
        shot = self._screen.grab(self._monitor)
        return {
            "shape": [shot.height, shot.width],
            "px_per_pt": shot.width / self._monitor["width"],
            "checksum": (checksum := zlib.crc32(shot.raw)),
            "pixels": b"" if checksum == known else shot.raw,
        }

    def click(self, x: float, y: float, button: str, count: int) -> None:
        self._move(x, y)
        self._mouse.click(self._buttons[button], count)

    def scroll(self, x: float, y: float, across: int, down: int) -> None:
        self._move(x, y)
        self._mouse.scroll(across, -down)

    def write(self, text: str) -> None:
        for character in text:
            self._check()
            self._keyboard.type(character)
            time.sleep(0.008)

    def chord(self, keys: list[str]) -> None:
        self._check()
        *held, last = (key if len(key) == 1 else self._named[key] for key in keys)
        with self._keyboard.pressed(*held):
            self._keyboard.tap(last)


_speaking = threading.Lock()


def say(reply: dict[str, Any]) -> None:
    pixels = reply.pop("pixels", b"")
    with _speaking:
        sys.stdout.buffer.write(json.dumps(reply | {"size": len(pixels)}).encode() + b"\n")
        sys.stdout.buffer.write(pixels)
        sys.stdout.buffer.flush()


def main() -> None:
    worker = None
    for line in sys.stdin.buffer:
        request = json.loads(line)
        action = request.pop("do")
        try:
            if names := lacking():
                say({"lacking": names})
                continue
            worker = worker or Worker(int(sys.argv[-1]))
            say(getattr(worker, action)(**request) or {})
        except CornerError:
            say({"cornered": True})
        except Exception as error:
            # What could not be typed may be a part of a secret.
            say({"error": type(error).__name__ + ("" if action == "write" else f": {error}")})


if __name__ == "__main__":
    main()
