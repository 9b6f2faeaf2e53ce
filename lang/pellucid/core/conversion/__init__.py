"""Conversion: deciding that two values are equal, and making them so by solving metavariables or learning indices."""
