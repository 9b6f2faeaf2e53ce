"""A variable that can only be a misspelt constructor is refused."""

from programs import accepts, reports, table

TYPES = """
type Colour = red | green | turquoise
type Tree = leaf | node(Tree, Tree)
"""


def case(type, branches):
    return f"def f(x : {type}) : Int do case x do {branches} end end"


test_misspellings = table(
    TYPES,
    reports("a letter left out", case("Colour", "red -> 1; gren -> 2"), "unknown-name", "did you mean `green`?"),
    reports("two swapped, in a first branch", case("Colour", "rde -> 1; green -> 2"), "unknown-name", "`red`"),
    reports("two slips in a long name", case("Colour", "turkoise -> 1"), "unknown-name", "`turquoise`"),
    reports("nested", case("(Int, Option(Colour))", "(_, some(gren)) -> 1; _ -> 2"), "unknown-name", "`green`"),
    reports("of a constructor with fields", case("Tree", "leaf -> 0; nod -> 1"), "unknown-name", "`node`"),
    reports("after a guard", case("Colour", "green when false -> 1; gren -> 2"), "unknown-name"),
    accepts("one that is used", case("Colour", "red -> 1; gren -> f(gren)")),
    accepts("one that cannot catch its namesake", case("Colour", "green -> 1; gren -> 2")),
    accepts("a short one", case("Colour", "re -> 1")),
    accepts("one that is marked as unused", case("Colour", "_red -> 1")),
    accepts("an ordinary name", case("Tree", "leaf -> 0; node(left, right) -> 1")),
)
