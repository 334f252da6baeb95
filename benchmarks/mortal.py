"""A full disk, and a process killed in the middle of a write, both by the kernel. POSIX only."""

import os
import resource
import signal
import sys
from contextlib import contextmanager

from harness.bench import Killed


@contextmanager
def full_disk():
    """No file can grow by a byte."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


class Reaper:
    """Kills the host at its next write to a file whose name holds `doomed`.

    A fork makes that write, and dies ten bytes into it. This process, which has the twin in it,
    unwinds instead, and while `dead` it can change no file in `folder`.
    """

    def __init__(self, folder, on_death):
        self._folder, self._on_death = str(folder), on_death
        self.doomed, self.dead, self.torn = "", False, 0
        sys.addaudithook(self._hear)

    def _hear(self, event, arguments):
        if event not in ("open", "os.remove", "os.rename") or not (self.doomed or self.dead):
            return
        if not (path := str(arguments[0])).startswith(self._folder):
            return
        writes = event == "open" and set(arguments[1] or "") & set("wa")
        if self.dead and (event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            raise OSError("the host is dead")
        if writes and self.doomed and self.doomed in path:
            self.doomed = ""
            if not (child := os.fork()):
                size = os.path.getsize(path) if os.path.exists(path) else 0
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                resource.setrlimit(resource.RLIMIT_FSIZE, (size + 10,) * 2)
                signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(2)
                return
            self.torn += os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGXFSZ
            self.dead = True
            self._on_death()
            raise Killed
