"""Has every declaration and statement that a test accepts, in this process, checked again, and counts them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pytest

from pellucid.host.limits import deep_recursion
from pellucid.session.checking import AUDITORS, Checked, CheckedStatement
from recheck.declarations import recheck_declaration, recheck_statement
from recheck.syntax import Rejected
from recheck.translation import FollowsError

counts: Counter[str] = Counter()
# They are kept and not raised, since the kernel would catch an exception and show it as a cell's error.
disagreements: list[str] = []


def recheck(checked: Checked | CheckedStatement) -> None:
    with deep_recursion():
        if isinstance(checked, Checked):
            recheck_declaration(
                checked.declaration.symbols, checked.declaration.definitions, checked.declaration.typing
            )
        else:
            recheck_statement(checked.core)


def _audit(checked: Checked | CheckedStatement) -> None:
    node = checked.declaration.node if isinstance(checked, Checked) else checked.node
    try:
        recheck(checked)
        counts["declarations checked" if isinstance(checked, Checked) else "statements checked"] += 1
    except FollowsError:
        counts["passed over for using a rejected declaration"] += 1
    except Exception as error:
        reason = error if isinstance(error, Rejected) else repr(error)
        disagreements.append(f"{reason}\n{node.span.text[:600]}")
        counts["rejected"] += 1


def pytest_configure() -> None:
    AUDITORS.append(_audit)


@pytest.fixture(autouse=True)
def second_checker_agrees() -> Iterator[None]:
    yield
    found, disagreements[:] = list(disagreements), []
    if found:
        pytest.fail("the second checker rejects what the elaborator accepted:\n\n" + "\n\n".join(found), pytrace=False)


def pytest_sessionfinish(session: pytest.Session) -> None:
    if hasattr(session.config, "workeroutput"):
        session.config.workeroutput["rechecked"] = dict(counts)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    counts.update(getattr(node, "workeroutput", {}).get("rechecked", {}))


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for outcome, count in counts.most_common():
        terminalreporter.write_line(f"second checker: {count:,} {outcome}")
