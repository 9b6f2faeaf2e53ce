"""From the erased IR to running Python."""
