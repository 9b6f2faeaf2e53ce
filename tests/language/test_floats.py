"""The operators follow IEEE 754 wherever a `Float` is, and `compare` is a total order."""

from programs import EQUAL, accepts, reports, table

FLOATS = """
def infinity : Float do 1.0e308 * 10.0 end
def nan : Float do infinity - infinity end
def orders([Ord(a)], x : a, y : a) : List(Bool) do [x < y, x <= y, x > y, x >= y] end
def flip([Num(a)], x : a) : a do -x end
"""
NONE = "[false, false, false, false]"
LESS = "[true, true, false, false]"
SAME = "[false, true, false, true]"
MORE = "[false, false, true, true]"

test_order = table(
    FLOATS,
    accepts("no order holds of NaN", "println([nan < 1.0, nan <= 1.0, 1.0 > nan, 1.0 >= nan])", NONE),
    accepts(
        "nor in generic code",
        "for (x, y) in [(nan, 1.0), (1.0, nan), (nan, nan), (0.0, -0.0), (1.0, infinity)] do println(orders(x, y)) end",
        *[NONE, NONE, NONE, SAME, LESS],
    ),
    accepts(
        "nor of a container in which it decides",
        """
        println(orders([1.0, nan], [1.0, 2.0])); println(orders((1, nan), (1, nan)))
        println(orders(some(nan), some(1.0)))
        println(orders((1, 2, nan), (1, 2, 3.0))); println(orders((ok(nan) : Result(Int, Float)), ok(1.0)))
        println(orders((err(nan) : Result(Float, Int)), err(1.0)))
        """,
        *[NONE] * 6,
    ),
    accepts(
        "an earlier part may still decide",
        "println(orders([1.0, nan], [2.0, nan])); println(orders(some(nan), none)); println(orders([], [nan]))",
        *[LESS, MORE, LESS],
    ),
    accepts(
        "derived instances",
        """
        @derive Eq, Ord
        record Point do x : Float; y : Float end
        @derive Eq, Ord
        type Tree(a : Type) = leaf | node(Tree(a), a)
        println(orders(%Point{x: 1.0, y: nan}, %Point{x: 1.0, y: 2.0}))
        println(orders(%Point{x: 0.0, y: nan}, %Point{x: 1.0, y: 2.0}))
        println(orders(node(node(leaf, nan), 1.0), node(node(leaf, 1.0), 1.0)))
        println(sort([node(leaf, nan), node(leaf, 1.0), leaf]))
        """,
        *[NONE, LESS, NONE, "[leaf, node(leaf, 1.0), node(leaf, nan)]"],
    ),
    accepts(
        "compare puts NaN last",
        """
        println([compare(nan, infinity), compare(infinity, nan), compare(nan, nan), compare(0.0, -0.0)])
        println([compare(nan, 1.0) > 0, compare(1.0, nan) <= 0])
        println(sort([5.0, nan, 4.0, infinity, nan, 2.0]))
        """,
        *["[1, -1, 0, 0]", "[true, true]", "[2.0, 4.0, 5.0, inf, nan, nan]"],
    ),
    accepts(
        "an instance with only compare",
        """
        record Metres do length : Float end
        instance Eq(Metres) do def eq(x, y) do x.length == y.length end end
        instance Ord(Metres) do def compare(x, y) do compare(x.length, y.length) end end
        println(orders(%Metres{length: nan}, %Metres{length: 1.0}))
        println(%Metres{length: 0.5} < %Metres{length: 1.0})
        """,
        *[MORE, "true"],
    ),
    accepts(
        "a dictionary that is built or updated as a record",
        """
        def less([d : Ord(a)], x : a, y : a) : Bool do x < y end
        def more([d : Ord(a)], x : a, y : a) : Bool do
          less({d = %{d | compare: fn(l, r) -> d.compare(r, l) end}}, x, y)
        end
        println([more(1, 2), more(2.0, 1.0), less({d = %OrdDict{compare: fn(x, y) -> y - x end}}, 2, 1)])
        def minus([d : Num(a)], x : a) : a do -x end
        println(minus({d = %NumDict{mul: mul, add: add, sub: fn(x, y) -> x + y end}}, 2))
        """,
        *["[false, true, true]", "6"],
    ),
)

test_negation = table(
    FLOATS,
    accepts("of extremes", "println((flip(infinity), flip(0.0), flip(-0.0), flip(3)))", "(-inf, -0.0, 0.0, -3)"),
    accepts(
        "an instance may say how, and need not",
        """
        type Plain = plain(Int)
        instance Num(Plain) do
          def add(x, y) do x end
          def sub(x, y) do let (plain(l), plain(r)) = (x, y); plain(l - r) end
          def mul(x, y) do x end
        end
        type Real = real(Float)
        instance Num(Real) do
          def add(x, y) do x end; def sub(x, y) do x end; def mul(x, y) do x end
          def negate(x) do let real(r) = x; real(-r) end
        end
        println((-plain(2), flip(real(infinity))))
        """,
        "(plain(-2), real(-inf))",
    ),
    accepts(
        "the private methods take no names from a program",
        "def negate(b : Bool) : Bool do not b end\nlet f = negate\nprintln((f(true), flip(1)))",
        "(false, -1)",
    ),
    reports("and cannot be called by name", "println(compare_or(1, 2, 0))", "unknown-name"),
)

COMPUTED = """
@total
def nan : Float do 1.0e308 * 10.0 - 1.0e308 * 10.0 end
@total
def at_most([Ord(a)], x : a, y : a) : Bool do x <= y end
"""

test_the_checker_computes_the_same = table(
    EQUAL + COMPUTED,
    accepts(
        "operators and compare",
        """
        def direct : Equal(nan >= 1.0, false) do refl end
        def generic : Equal(at_most([1.0], [nan]), false) do refl end
        def last : Equal(compare(nan, 1.0), 1) do refl end
        """,
    ),
    reports("and nothing else", "def wrong : Equal(at_most(1.0, nan), true) do refl end", "type-mismatch"),
)

test_the_librarys_containers = table(
    FLOATS + "import Data.Map, open: [to_map]\nimport Data.Set, open: [to_set]\nimport Data.Vec, open: [Vec]\n",
    accepts("a map", "println(orders(to_map([(1, nan)]), to_map([(1, 1.0)])))", NONE),
    accepts("a set", "println(orders(to_set([1.0]), to_set([nan])))", NONE),
    accepts("a vector", "println(orders(([nan] : Vec(Float, 1)), [1.0]))", NONE),
    accepts("one with no NaN", "println(orders(to_set([1.0]), to_set([2.0])))", LESS),
)
