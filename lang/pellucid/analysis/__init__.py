"""Passes over elaborated code."""
