"""Equality by structure, for an assertion in a check or about a type with no `Eq`. It keeps its own stack."""

from pellucid.python.runtime.data import Data, visible_fields
from pellucid.python.runtime.printing import ERASED_TYPE, Printable


def equal(first: object, second: object) -> bool:
    """A function equals only itself, and a float that is not a number equals another such."""
    pending = [(first, second)]
    while pending:
        left, right = pending.pop()
        if left is ERASED_TYPE:
            raise ValueError("types are erased, so a running program cannot compare them; `Equal(a, b)` can")
        if left is right:
            continue
        if type(left) is not type(right):
            return False
        if isinstance(left, Data) and isinstance(right, Data):
            pending.extend(zip(visible_fields(left), visible_fields(right), strict=True))
        elif isinstance(left, Printable) and isinstance(right, Printable):
            pending.extend(zip(left.compared_parts(), right.compared_parts(), strict=True))
        elif isinstance(left, dict) and isinstance(right, dict):
            if left.keys() != right.keys():
                return False
            pending.extend((value, right[key]) for key, value in left.items())
        elif isinstance(left, tuple | list) and isinstance(right, tuple | list):
            if len(left) != len(right):
                return False
            pending.extend(zip(left, right, strict=True))
        elif left != right and (left == left or right == right):
            return False
    return True
