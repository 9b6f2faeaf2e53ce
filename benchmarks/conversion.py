"""Computing in types, and elaboration that goes exponential unless solutions are shared, against Agda.

The kinds of test are those that smalltt's manual describes.
"""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import checking
from benchmarks.measure import Comparison, Peer

PELLUCID = f"""{checking.PELLUCID}
@total def even(n : Nat) : Bool do case n do zero -> true; succ(k) -> not(even(k)) end end
@total def Church : Type do (n : Type) -> (n -> n) -> n -> n end
@total def ten : Church do fn(n, s, z) -> {"s(" * 10}z{")" * 10} end end
@total def mul(a : Church, b : Church) : Church do fn(n, s, z) -> a(n, b(n, s), z) end end
@total def thousand : Church do mul(ten, mul(ten, ten)) end
@total def Tree : Type do (t : Type) -> (t -> t -> t) -> t -> t end
@total def leaf : Tree do fn(t, n, l) -> l end end
@total def node(a : Tree, b : Tree) : Tree do fn(t, n, l) -> n(a(t, n, l), b(t, n, l)) end end
@total def full(d : Nat) : Tree do case d do zero -> leaf; succ(k) -> node(full(k), full(k)) end end
@total def filled(d : Nat) : Tree do case d do zero -> leaf; succ(k) -> node(filled(k), filled(k)) end end
type Pair(a : Type) = pair(a, a)
@total def twice(x : a) : Pair(a) do pair(x, x) end
@total def same(x : a) : a do x end
"""

AGDA = f"""{{-# OPTIONS --type-in-type #-}}
{checking.AGDA}
data Bool : Set where
  true false : Bool
not : Bool → Bool
not true = false
not false = true
even : Nat → Bool
even zero = true
even (succ k) = not (even k)
n10 n1000 : Nat
n10 = {"succ (" * 10}zero{")" * 10}
n1000 = times n10 (times n10 n10)
Church = (n : Set) → (n → n) → n → n
ten : Church
ten n s z = {"s (" * 10}z{")" * 10}
mul : Church → Church → Church
mul a b n s z = a n (b n s) z
thousand = mul ten (mul ten ten)
Tree = (t : Set) → (t → t → t) → t → t
leaf : Tree
leaf t n l = l
node : Tree → Tree → Tree
node a b t n l = n (a t n l) (b t n l)
full filled : Nat → Tree
full zero = leaf
full (succ k) = node (full k) (full k)
filled zero = leaf
filled (succ k) = node (filled k) (filled k)
data Pair (a : Set) : Set where
  pair : a → a → Pair a
twice : ∀ {{a}} → a → Pair a
twice x = pair x x
same : ∀ {{a : Set}} → a → a
same x = x
"""

_LEVELS = f"({'succ (' * 16}zero{')' * 16})"

WORKS = [
    (
        "Two Church numerals of a million are equal",
        "def p : Equal(mul(thousand, thousand), mul(mul(thousand, ten), mul(ten, ten))) do refl end",
        "p : Equal (mul thousand thousand) (mul (mul thousand ten) (mul ten ten))\np = refl\n",
        1,
    ),
    (
        "`even` of a unary million, by `refl`",
        "def p : Equal(even(times(1000, 1000)), true) do refl end",
        "p : Equal (even (times n1000 n1000)) true\np = refl\n",
        1,
    ),
    (
        "Two Church trees of 65,536 leaves are equal",
        "def p : Equal(full(16), filled(16)) do refl end",
        f"p : Equal (full {_LEVELS}) (filled {_LEVELS})\np = refl\n",
        None,
    ),
    (
        "The identity applied to itself 16 times",
        f"def p(n : Nat) : Nat do same{'(same)' * 16}(n) end",
        f"p : Nat → Nat\np n = same{' same' * 16} n\n",
        None,
    ),
    (
        "A pair doubled 500 times",
        f"def p : Nat do let _ = {'twice(' * 500}zero{')' * 500}; zero end",
        f"p = {'twice (' * 500}zero{')' * 500}\n",
        None,
    ),
    (
        "A vector of 500 items, written out",
        f"def p : Nat do let _ = {'vcons(zero, ' * 500}vnil{')' * 500}; zero end",
        f"p = {'vcons zero (' * 500}vnil{')' * 500}\n",
        None,
    ),
]

_TALL = """
type Proxy(n : Nat) = proxy
class Tall(n : Nat) do def height(x : Proxy(n)) : Int end
instance Tall(zero) do def height(x) do 0 end end
instance Tall(succ(n)) [Tall(n), Tall(n)] do def height(x) do 1 + height(proxy({n = n})) end end
"""


def comparisons(folder: Path) -> Iterator[Comparison]:
    for work, own, theirs, most in WORKS if shutil.which("agda") else ():
        agda = Peer("Agda", partial(checking.net, partial(checking.agda, folder), AGDA, theirs), most)
        yield Comparison(work, partial(checking.in_pellucid, folder, PELLUCID, own), [agda], rounds=3)
    tall, short = [
        partial(checking.in_pellucid, folder, checking.PELLUCID + _TALL, f"height(proxy({{n = {levels}}}))")
        for levels in (25, 5)
    ]
    yield Comparison("An instance that needs another twice, 25 levels", tall, [Peer("5 levels", short, 6)])
