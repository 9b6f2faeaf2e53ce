"""What people write when they are used to Python, JavaScript, Haskell, Rust or Elixir, or paste from a slide.

The tables are consulted only after the parser has refused a line, so they cannot change what a program means. The
first habit whose pattern reaches the refused place explains it.
"""
