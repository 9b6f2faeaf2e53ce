"""Errors, warnings and notices, with what explains them."""
