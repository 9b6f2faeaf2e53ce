"""`python -m benchmarks [group …]` prints a Markdown table of the ratios."""

import argparse
import platform
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import checking, conversion, editor, kernel, monads, running, scaling, site
from benchmarks.measure import Comparison, Group, ratio
from pellucid_kernel.settings import collect_garbage_rarely

GROUPS: dict[str, Group] = {
    "running": running.comparisons,
    "monads": monads.comparisons,
    "checking": checking.comparisons,
    "conversion": conversion.comparisons,
    "kernel": kernel.comparisons,
    "editor": editor.comparisons,
    "scaling": scaling.comparisons,
    "site": site.comparisons,
}
# The site needs npm and a browser.
DEFAULT = [name for name in GROUPS if name != "site"]


def rows(comparison: Comparison) -> list[list[str]]:
    def shown(costs: list[float]) -> str:
        cost = median(costs)
        return f"{cost * 1e3:,.1f} ms" if comparison.unit == "seconds" else f"{cost / 1e6:,.1f} MB"

    own, *others = comparison.costs()
    table = []
    for peer, theirs in zip(comparison.peers, others, strict=True):
        found = ratio(own, theirs)
        target = "" if peer.most is None else f"{peer.most:g}" + (", missed" if found > peer.most else "")
        first = ["", ""] if table else [comparison.work, shown(own)]
        table.append([*first, peer.name, shown(theirs), f"{found:.{2 if found >= 0.01 else 3}f}", target])
    return table


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument(
        "groups", nargs="*", metavar="group", help=f"any of {', '.join(GROUPS)}; by default, all but site"
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="measure only the work whose name has this text")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()!r}")
    collect_garbage_rarely()
    print(f"{platform.python_implementation()} {platform.python_version()} on {platform.machine()}\n")
    print("| Work | Pellucid | Against | Its cost | Ratio | At most |\n|---|---:|---|---:|---:|---|")
    for name in options.groups or DEFAULT:
        with TemporaryDirectory() as folder:
            for comparison in GROUPS[name](Path(folder)):
                for row in rows(comparison) if options.only in comparison.work else ():
                    print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
