"""An assertion means its condition."""

from programs import accepts, reports, table

ANGLES = """
type Angle = angle(Int)
instance Eq(Angle) do def eq(x, y) do let (angle(l), angle(r)) = (x, y); mod(l - r, 360) == 0 end end
type Plain = plain(Int)
def nan : Float do 1.0e308 * 10.0 - 1.0e308 * 10.0 end
"""

test_assertions = table(
    ANGLES,
    accepts("by the instance", "assert [angle(10)] == [angle(370)]\nassert angle(1) != angle(2)"),
    reports("which may say equal", "assert angle(10) != angle(370)", "assertion", "are equal", "angle(370)"),
    reports("or not", "assert angle(1) == angle(2)", "assertion", "left:  angle(1)", "right: angle(2)"),
    reports("NaN equals nothing", 'assert nan != nan\nprintln("so")\nassert nan == nan', "assertion", after=["so"]),
    accepts("generically", "def f([Eq(a)], x : a, y : a) : Unit do assert x == y end\nf(angle(0), angle(360))"),
    accepts("by structure with no instance", "assert plain(1) == plain(1)\nassert [plain(1)] != []\nassert [] == []"),
    reports("which may say equal too", "assert plain(1) != plain(1)", "assertion", "are equal"),
    accepts("owners are borrowed", "let xs : Array(Int) = [1]\nassert xs != [2]\nassert [1] == xs\nprintln(xs)", "[1]"),
    reports(
        "each side is evaluated once, in order",
        "def said(n : Int) : Int do println(n); n end\nassert said(1) == said(2)",
        "assertion",
        after=["1", "2"],
    ),
)
