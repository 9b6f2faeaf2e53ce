"""The dependently typed core: terms, values, and the evaluation and comparison of types."""
