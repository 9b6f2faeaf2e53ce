"""Long computations in types, compiled to Python and run there, as Rocq's `vm_compute` does.

It is a shortcut, never a second opinion: wherever it would have to think (an unsolved metavariable, a stuck `case`, a
type to compare) it gives up, and the reducer carries on as if it had not been asked.
"""
