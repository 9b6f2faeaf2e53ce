"""Running the programs that a site is built with."""

import shutil
import subprocess
from pathlib import Path

from pellucid_tiers import terminal


def require_node() -> None:
    if missing := next((each for each in ("npm", "node") if not shutil.which(each)), None):
        raise terminal.UsageError(f"a site needs `{missing}`, which is not on PATH; install Node.js 20 or later")


def run(doing: str, folder: Path, program: str, *arguments: str) -> None:
    print(f"{doing[0].upper()}{doing[1:]} …", flush=True)
    command = [shutil.which(program) or program, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        # Node quotes the line that failed, which in a minified file is all of it.
        last_lines = [line[:200] for line in (done.stdout + done.stderr).strip().splitlines()[-20:]]
        raise terminal.UsageError("\n".join([f"{doing} failed:", *last_lines]))
