"""The types and functions that the compiler itself knows, and the literals and operators that stand for them."""
