"""What the elaborator can find wrong with a program, by area."""
