"""From the syntax tree to core terms, checking types on the way. One file for each construct."""

# Importing a construct's file registers its rules. The others are imported by these.
from pellucid.elaborate.expressions import binds, blanks, blocks, calls, jumps, local_functions, operators
from pellucid.elaborate.interfaces import constraints
from pellucid.elaborate.patterns import parameters

__all__ = ["binds", "blanks", "blocks", "calls", "constraints", "jumps", "local_functions", "operators", "parameters"]
