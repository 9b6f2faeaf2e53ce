"""A second checker, for the core language, which checks again whatever the elaborator accepts in any test.

`translation` and `opacity` read Pellucid's terms, `declarations` says what must hold of each declaration, `universes`
verifies the levels that were inferred for it, and `plugin` calls them.
The rest shares no code with Pellucid and works differently: by substituting for names, where Pellucid has
environments and indices. It has no unknowns and searches for nothing. A type that it cannot read off a term is stated
in the term, and is checked like anything else.

It trusts:

- totality: that what is marked total ends and has no effect, and that its data is positive;
- reliance: that no impure function reaches a variable whose calls a type takes to be equal, and that an erased proof
  is total if it is matched;
- that a type mentions an expression with an effect only within one evaluation of that expression;
- ownership, so `Type` and `Owned` are one sort here, and a borrow is the thing borrowed;
- the signatures of builtins, externs and packers, and the rules for which `some C` and `Box(P)` may be written;
- that a hole has whatever type is wanted, and so does an unknown in what depends on a hole;
- the values, though not the types, that top-level variables are recorded to have;
- that a term means what its source says: a well-typed term for another program would pass.

It can also refuse a right program, where a type holds a `case` that cannot choose: if that `case` is applied to
arguments, or if its branches need what they learned about a subject that is no longer a variable.
"""
