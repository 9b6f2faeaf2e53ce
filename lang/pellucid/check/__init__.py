"""Passes over finished declarations: what ends, what is positive, what is pure, and what is owned."""
