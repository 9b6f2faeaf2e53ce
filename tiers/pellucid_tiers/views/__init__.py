"""What the tutorial magics show."""
