"""The library for text, lists and tables, and how its names sit beside a program's own."""

import random

import pytest

from pellucid.ide.completion import complete
from pellucid.source import Source
from programs import NAT, Cells, accepts, reports, table

ANSWERS = {
    "(min(2, 1), max('a', 'b'), abs(-2), abs(-0.5), sqrt(6.25))": "(1, 'b', 2, 0.5, 2.5)",
    "(id(1), compose(abs, sub(1))(3), fst((1, 2)), snd((1, 2)))": "(1, 2, 1, 2)",
    '(chars("aé😀"), from_chars(chars("")), reverse("abc"))': """(['a', 'é', '😀'], "", "cba")""",
    '(split("a,,b", ","), split("", ","), split("ab", ""))': '(["a", "", "b"], [""], ["a", "b"])',
    r'(words(" a\tb\n"), lines("a\r\n\nb\n"), lines(""))': '(["a", "b"], ["a", "", "b"], [])',
    '(join([], ","), unwords(["a", "b"]), unlines(["a"]), unlines([]))': r'("", "a b", "a\n", "")',
    '(trim(" a "), trim_start(" a "), trim_end(" a "), replace_all("aba", "a", ""))': '("a", "a ", " a", "b")',
    """(to_upper("ß"), to_upper('ß'), to_lower('É'), to_lower("A"))""": """("SS", 'ß', 'é', "a")""",
    '(starts_with("ab", "a"), ends_with("ab", "a"), contains("ab", "b"), index_of("ab", "c"))': (
        "(true, false, true, none)"
    ),
    'map(["-7", "+0", "", "1_0", " 1", "٣", "1.0", "--1"], parse_int)': "[some(-7), some(0)" + ", none" * 6 + "]",
    'map(["2", "-.5", "1e-1", "nan", "1e999", "."], parse_float)': (
        "[some(2.0), some(-0.5), some(0.1), none, none, none]"
    ),
    "map([is_digit, is_alpha, is_alphanumeric, is_space, is_upper, is_lower], fn(f) -> f('é') end)": (
        "[false, true, true, false, false, true]"
    ),
    "(code_point('a'), map([97, -1, 55296, 1114112], from_code_point))": "(97, [some('a'), none, none, none])",
    "(head(xs), tail([1]), last(xs), at(xs, 1), at(xs, -1), at(xs, 4))": (
        "(some(3), some([]), some(1), some(1), none, none)"
    ),
    "(take(xs, -1), take(xs, 9), drop(xs, 3), split_at(xs, 1))": "([], [3, 1, 4, 1], [1], ([3], [1, 4, 1]))",
    "(span(xs, odd), take_while(xs, odd), drop_while(xs, odd))": "(([3, 1], [4, 1]), [3, 1], [4, 1])",
    "(partition(xs, odd), find(xs, eq(4)), any(xs, odd), all(xs, odd))": "(([3, 1, 1], [4]), some(4), true, false)",
    "(count(xs, odd), contains(xs, 2), index_of(xs, 1), lookup(enumerate(xs), 2))": "(3, false, some(1), some(4))",
    "(fold_right(xs, 0, sub), reduce(xs, sub), scan(xs, 0, add))": "(5, some(-3), [0, 3, 4, 8, 9])",
    "(product(xs), minimum(xs), maximum(xs), maximum(drop(xs, 4)))": "(12, some(1), some(4), none)",
    "(concat([xs, [0]]), flat_map([1, 2], fn(n) -> replicate(n, n) end))": "([3, 1, 4, 1, 0], [1, 2, 2])",
    "(filter_map([[1], []], head), intersperse([1, 2], 0), zip_with(xs, [1], sub))": "([1], [1, 0, 2], [2])",
    "(unzip([(1, 2)]), group([1, 1, 2, 1]), unique(xs))": "(([1], [2]), [[1, 1], [2], [1]], [3, 1, 4])",
    "(sort_on(xs, odd), sort_by(xs, fn(x, y) -> y - x end))": "([4, 3, 1, 1], [4, 3, 1, 1])",
    "(show(fmap(odd, to_map([(2, 1), (1, 1), (2, 2)]))), show(to_set(xs)))": (
        '("to_map([(1, true), (2, false)])", "to_set([1, 3, 4])")'
    ),
    "to_list(union(to_map([(1, 1), (2, 1)]), to_map([(2, 2)])))": "[(1, 1), (2, 2)]",
    "(lookup_or(to_map([(1, 1)]), 2, 0), keys(to_map([(1, 2)])), values(to_map([(1, 2)])))": "(0, [1], [2])",
    "map([Set.union, intersection, difference], fn(f) -> Set.to_list(f(to_set(xs), to_set([1, 9]))) end)": (
        "[[1, 3, 4, 9], [1], [3, 4]]"
    ),
    "(is_subset(to_set([1]), to_set(xs)), to_set(xs) == to_set([4, 3, 1]), size(to_set(xs)))": "(true, true, 3)",
}


@pytest.fixture(scope="module")
def library():
    imports = "".join(f"import Data.{name}, open: true\n" for name in ("String", "List", "Map", "Set"))
    return Cells(imports + "let xs = [3, 1, 4, 1]\ndef odd(n : Int) : Bool do mod(n, 2) == 1 end")


@pytest.mark.parametrize(("question", "answer"), ANSWERS.items())
def test_an_answer(library, question, answer):
    assert library.run(question).text == answer


def test_a_map_stays_in_order_and_in_balance(library):
    choose = random.Random(0).randrange
    changes = [*[(key, 1) for key in range(60)], *[(choose(90), choose(3)) for _ in range(240)]]
    model = {key: value for key, value in dict(changes).items() if value}
    library.run(f"""
        def sound(table : Map(Int, Int)) : Bool do
          case table do
            empty_map -> true
            map_node(n, left, _, _, right) ->
              let (l, r) = (size(left) + 1, size(right) + 1)
              n == l + r - 1 && l <= 3 * r && r <= 3 * l && sound(left) && sound(right)
          end
        end
        let tables = scan({changes}, empty_map, fn(table : Map(Int, Int), (key, value)) ->
          if value == 0 do remove(table, key) else insert(table, key, value) end
        end)
    """)
    assert library.run("all(tables, sound)").text == "true"
    assert library.run("to_list(last(tables)?)").text == str(sorted(model.items()))


test_yielding = table(
    NAT,
    accepts("to a generic function", 'def abs(x : a) : String do "own" end\nprintln(abs(-4))', "own"),
    accepts(
        "whose parameters decide what its arguments mean",
        "def max(n : Nat, m : Nat) : Nat do n end\nprintln(max(if true do 1 else 0 end, 0))",
        "succ(zero)",
    ),
    accepts(
        "even if it is given only some of them",
        "def min(a : Int, b : Int, c : Int) : Int do 9 end\nlet f = min(1, 2)\nprintln(f(3))",
        "9",
    ),
    accepts(
        "but not to one that does not fit",
        """
        def max(n : Nat, m : Nat) : Nat do n end
        def min(xs : List(Int)) : Int do 9 end
        let k = 2
        println((max(k + 1, 1), max(length([]), 4), max("a", "b"), min(1, 2), min([1])))
        """,
        "(3, 4, b, 1, 9)",
    ),
    accepts("in a module too", "import Data.List, open: true\ndef head(x : a) : Int do 0 end\nprintln(head([1]))", "0"),
    accepts("a firm name competes", "def sum(x : a) : Int do 0 end\nprintln(sum([1]))", "1"),
    accepts("a type of one's own", "type Char = ch\nprintln(((ch : Char), ('a' : Prelude.Char)))", "(ch, a)"),
    reports("a root of a negative number", "println(sqrt(-1.0))", "runtime", "no square root"),
)

test_text_in_types = table(
    "import Data.String, open: true\nimport Data.Equal, open: true\n",
    accepts(
        "a format decides a type",
        """
        @total
        def Format(spec : List(Char)) : Type do
          case spec do nil -> String; cons('d', rest) -> Int -> Format(rest); cons(_, rest) -> Format(rest) end
        end
        let both : Format(chars("d, d")) = fn(x, y) -> show(x + y) end
        println(both(1, 2))
        """,
        "3",
    ),
    accepts("by computing", 'let p : Equal((parse_int(trim(" 7")), abs(-1)), (some(7), 1)) = refl'),
    reports("to the right answer only", 'let p : Equal(words("a b"), ["a"]) = refl', "type-mismatch"),
)

test_imports_are_suggested = table(
    "",
    reports("for a function", 'println(words("a"))', "unknown-name", "`import Data.String, open: true`"),
    reports("for a type", "def f(m : Map(Int, Int)) : Int do 1 end", "unknown-name", "import Data.Map"),
    reports("each that has it", "println(to_list(1))", "unknown-name", "import Data.Set", "import Data.Vec"),
)


def test_completion_offers_what_is_not_imported():
    offered = complete(Cells().session, Source("cell", "parse_"), 6).items
    assert [(each.text, each.signature) for each in offered] == [
        (name, "import Data.String, open: true") for name in ("parse_float", "parse_int")
    ]
