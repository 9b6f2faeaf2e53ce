"""Moves and borrows are checked on erased code, and then drops are placed in it."""
