"""A program at each stage of the compiler."""
