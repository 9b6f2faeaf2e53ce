"""The checker in a process of its own, so that it never waits for a running cell, and can be ended if it is stuck."""

import subprocess
import sys
import threading
from contextlib import suppress

_MOST_SECONDS = 30


class CheckingProcess:
    """For one thread. The process starts with the first question, and ends when this one does."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, question: bytes) -> bytes:
        """Both are one line of JSON. If the process dies, the answer is null, and the next question starts another."""
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        timer, answer = threading.Timer(_MOST_SECONDS, process.kill), b""
        timer.start()
        with suppress(OSError):
            process.stdin.write(question + b"\n")
            process.stdin.flush()
            answer = process.stdout.readline()
        timer.cancel()
        if answer.endswith(b"\n"):
            return answer
        self.close()
        return b"null"

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        # `-P` keeps a stranger's Python files off the path, and a session of its own keeps the terminal's Ctrl-C away.
        command = [sys.executable, "-P", "-m", "pellucid_kernel.checker", self._root]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
