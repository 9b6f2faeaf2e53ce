"""From the syntax tree to core terms, checking types on the way. One file for each construct."""

# Importing a construct's file registers its rules.
from pellucid.elaborate import (
    blocks,
    calls,
    conformance,
    constraints,
    functions,
    lists,
    literals,
    matching,
    operators,
    records,
)

__all__ = [
    "blocks",
    "calls",
    "conformance",
    "constraints",
    "functions",
    "lists",
    "literals",
    "matching",
    "operators",
    "records",
]
