"""Has every declaration and statement that a test accepts, in this process, checked again, and counts them."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

import pytest

from pellucid.core.symbols import Symbol
from pellucid.elaborate.declarations.groups import Checked, check_declaration
from pellucid.elaborate.declarations.statements import CheckedStatement, check_statement
from pellucid.elaborate.scope import Job
from pellucid.host.limits import deep_recursion
from recheck.declarations import Types, recheck_declaration, recheck_statement
from recheck.syntax import Rejected
from recheck.translation import FollowsError

counts: Counter[str] = Counter()
# They are kept and not raised, since the kernel would catch an exception and show it as a cell's error.
disagreements: list[str] = []


def recheck(checked: Checked | CheckedStatement, types: Types) -> None:
    job = checked.job if isinstance(checked, Checked) else checked.scope.job
    unfinished = bool(job.holes) or any(isinstance(each, Symbol) and each.hole for each in job.used)
    with deep_recursion():
        if isinstance(checked, Checked):
            recheck_declaration(job.declared, checked.group.bodies, types, unfinished=unfinished)
        else:
            recheck_statement(checked.typed.term, checked.typed.type, types, unfinished=unfinished)


def _outcome(checked: Checked | CheckedStatement, types: Types) -> str:
    try:
        recheck(checked, types)
    except FollowsError:
        return "passed over for using a rejected declaration"
    except Exception as error:
        reason = error if isinstance(error, Rejected) else repr(error)
        disagreements.append(f"{reason}\n{checked.node.span.text[:600]}")
        return "rejected"
    return "declarations checked" if isinstance(checked, Checked) else "statements checked"


def _rechecking(elaborate: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(elaborate)
    def wrapper(job: Job, *arguments: Any, **options: Any) -> Any:
        # The job lets go of this list once it has finished with it.
        types = job.typed
        checked = elaborate(job, *arguments, **options)
        if not getattr(checked, "failed", False):
            counts[_outcome(checked, types)] += 1
        return checked

    return wrapper


def pytest_configure() -> None:
    """A module that is imported later gets the wrapper from the module that defines the function."""
    modules = [module for name, module in sys.modules.items() if name.startswith("pellucid")]
    for function in (check_declaration, check_statement):
        for module in modules:
            if vars(module).get(function.__name__) is function:
                setattr(module, function.__name__, _rechecking(function))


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
