"""From the syntax tree to core terms, checking types on the way. One file for each construct."""

# Importing a construct's file registers its rules. The others are imported by these.
from pellucid.elaborate.expressions import blocks, calls, operators
from pellucid.elaborate.interfaces import constraints

__all__ = ["blocks", "calls", "constraints", "operators"]
