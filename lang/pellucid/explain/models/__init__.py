"""Models of how five languages store a value behind an interface, and of which interfaces they allow.

A model is a function from a few facts about the learner's value, which the checker and the runtime supply, to records.
No other language's compiler is run.
"""
