"""Constraints and protocols, and the packages and boxes that hide a type behind one."""
