"""Universes: why a total definition cannot build a paradox out of `Type : Type`.

The elaborator knows one `Type`. This pass reads a finished definition again, as if each `Type` in it had a level:
`Type(u)` is in `Type(v)` only if `u < v`, and whatever is in `Type(u)` is also in every higher one. It collects those
constraints, and the definition is consistent if none leads from a level back to itself through a `<`. What is left of
them is its *scheme*, which each use copies with new levels (Harper and Pollack's "typical ambiguity").

`levels` has the constraints, `values` an evaluator that keeps levels, `conversion` what two equal types imply for
theirs, `checking` the typing rules, and `schemes` the treatment of a whole declaration.
"""
