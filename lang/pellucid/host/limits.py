"""The limits that keep a session alive whatever it is given."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

SOURCE_BYTES = 2_000_000
NESTING = 1_000
REDUCTION_STEPS = 2_000_000
# Compiled code has a budget of its own, which takes about as long to use up.
COMPILED_STEPS_PER_STEP = 20
# An editor asks while its user waits, so it gets less.
EDITOR_STEPS = 100_000
INSTANCE_DEPTH = 32
ALTERNATIVES = 1_000
CALL_DEPTH = 2_100_000
# Python code may recurse through C, so this many of its calls have to fit on the machine's stack.
PYTHON_DEPTH = 4_000
# How much a run may add to the process.
MEMORY_BYTES = 900_000_000


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Let Python calls nest `CALL_DEPTH` deep.

    Only direct calls of Python functions are safe at that depth. Recursion that passes through C (a generator,
    `map`, `f(*args)`, `==` on nested data) overflows the machine's stack.
    """
    depth, digits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
    sys.setrecursionlimit(CALL_DEPTH)
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.setrecursionlimit(depth)
        sys.set_int_max_str_digits(digits)
