"""Messages and views speak of what the learner wrote, and their advice can be followed."""

import pytest
from notebook_driver import Notebook

EQUAL = "import Data.Equal, open: true"

# The cells to run, and words that the last one's errors or views must have.
SAYS = {
    "an example of a constant that is missing": (
        ["type S = r(Int, Int)", "def f(s : S) : Int do case s do r(0, 0) -> 0 end end"],
        "does not cover `r(0, 1)` or `r(1, _)`",
    ),
    "operators in a type": (
        [EQUAL, 'def f(b : Bool, x : Int, p : Equal((not b, -x < 1), (x != 2, "a" ++ "b" == "c"))) : Int do x end'],
        'Equal((not b, -x < 1), (x != 2, "a" ++ "b" == "c"))',
    ),
    "a module's contents": ([EQUAL, "%info Data.Equal"], "@total def sym(same : Equal(x, y)) : Equal(y, x)"),
    "the coverage of a tuple": (["%cover (Bool, Option(Int))"], "`(true, none)` and `(true, some(_))`"),
    "a tuple of types": (
        ["def f(b : Bool) : Type do let row = if b do (Int, Int) else Int end; row end"],
        "as in `((Int, Bool) : Type)`",
    ),
    "an operand short of an argument": (["mod(3) + 1"], "the other operand is still a function"),
    "a long type variable": (["def f(x : item) : item do x end"], "declared, as `{item : Type}`"),
    "else if on one line": (
        ["def f(n : Int) : Int do if n < 0 do 1 else if n == 0 do 2 else 3 end end"],
        "even one that follows `else`",
    ),
    "an instance's context": (
        ["type W(a : Type) = w(a)", "instance Show(W(a)) do def show(v) do case v do w(x) -> show(x) end end end"],
        "add `[Show(a)]` after the instance's head",
    ),
    "a type that cannot have methods": (
        ["protocol P do def p(&self) : Int end", "Box(P).new(1)"],
        "wrap it in a record",
    ),
    "the declaration that really needs correcting": (
        [
            "def fee() : Int do 1 end",
            "def cost() : Int do fee() end",
            "def receipt() : Int do cost() end",
            'def fee() : String do "" end',
            "receipt()",
        ],
        "correct `cost` and run cell[2] again",
    ),
    "a method in a captured dictionary": (
        ["type C = c({a : Type}, [Show(a)], a)", '%heap c("a")'],
        "show = <fn Show(String).show>",
    ),
    "an operator after a valid `=`": (["def f(n : Int) : Int do mut t = 0; t += n; t end"], "there is no `+=`"),
    "an index into a tuple": (["def f(p : (a, b)) : a do p[0] end"], "`let (x, y) = p`"),
    "types in an assertion": (["assert some(Int) == some(String)"], "types are erased"),
    "a method of one of Python's own types": (
        ['@extern str.split\ndef words(s : String) : List(String)\nprintln(words("a b"))\n%type words'],
        "words : String -> List(String)",
    ),
    "an empty type": (["type Void", "def f(v : Void) : a do case v do end end"], "Its type has no constructors"),
    "only a call that is really stuck": (
        [
            f"{EQUAL}\nimport Data.Nat, open: true",
            "def f(n : Nat, m : Nat) : Equal(mul(add(0, m), n), mul(add(0, m), n)) do case n do _ -> refl end end",
            "%refine f",
        ],
        "mul(m, n) is stuck",
    ),
}


@pytest.mark.parametrize("what", SAYS)
def test_the_words(what, tmp_path):
    (*earlier, last), words = SAYS[what]
    notebook = Notebook(tmp_path)
    for cell in earlier:
        notebook.run(cell)
    ran = notebook.attempt(last)
    assert words in ran.error + ran.shown
