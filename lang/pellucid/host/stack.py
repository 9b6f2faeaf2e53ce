"""Keeping calls between Python and Pellucid within the machine's stack.

Compiled code recurses by direct calls, which take none of that stack, so it runs under a huge recursion limit.
Python code may recurse through C, and under that limit would crash the process. So it gets a small allowance of its
own, which is not renewed when it calls back into a program that calls it again.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from pellucid.host import limits

# It has a value only while compiled code is running.
_allowance: ContextVar[int] = ContextVar("allowance")


def call_python(function: Callable[..., Any], arguments: Sequence[object]) -> Any:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_depth() + _allowance.get(limits.PYTHON_DEPTH))
    try:
        return function(*arguments)
    finally:
        sys.setrecursionlimit(limit)


@contextmanager
def called_from_python() -> Iterator[None]:
    """Room for compiled code. If this is a callback, the Python that it calls gets what its caller has left."""
    outer = _allowance.get(None)
    left = limits.PYTHON_DEPTH if outer is None else min(outer - 1, sys.getrecursionlimit() - _depth())
    token = _allowance.set(left)
    try:
        with limits.deep_recursion():
            yield
    finally:
        _allowance.reset(token)


def _depth() -> int:
    """Python tells how deep its calls are only when it refuses a lower limit. Counting frames takes linear time."""
    try:
        sys.setrecursionlimit(1)
    except RecursionError as refusal:
        return int(str(refusal).partition("depth ")[2].partition(":")[0])
    raise AssertionError("no call is running")
