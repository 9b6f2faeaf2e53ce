"""Constraints, bounds and `some C`."""

import pytest

from pellucid.diagnostics import Failure
from pellucid.explain.interfaces import conforms, safety
from programs import Cells, accepts, reports, table

PETS = """
constraint Speaks(t) do speak : t -> String end
constraint Aged(t) do age : t -> Int end
constraint Pet(t) = Speaks(t) & Aged(t)
constraint Grows(t) do
  older : Int -> t -> t
  age : t -> Int
end
constraint Rival(t) do beats : t -> t -> Bool end
record Dog do years : Int end
type Cat = tabby | ginger
def speak(d : Dog) : String do "woof" end
def speak(c : Cat) : String do "meow" end
def age(d : Dog) : Int do d.years end
def older(by : Int, d : Dog) : Dog do %Dog{years: d.years + by} end
def beats(a : Dog, b : Dog) : Bool do a.years > b.years end
def rex : Dog do %Dog{years: 3} end
"""

test_packing = table(
    PETS,
    accepts("let", "let p : some Speaks = rex; println(speak(p)); println(p)", "woof", "<some Speaks>"),
    accepts("argument", "def f(p : some Speaks) : String do speak(p) end; println(f(tabby))", "meow"),
    accepts(
        "each branch of a result",
        """
        def pick(n : Int) : some Speaks do case n do 0 -> rex; _ -> ginger end end
        println((speak(pick(0)), speak(pick(1))))
        """,
        "(woof, meow)",
    ),
    accepts("field", "record Home do pet : some Speaks end; println(speak(%Home{pet: tabby}.pet))", "meow"),
    accepts(
        "update",
        "record Home do pet : some Speaks end; let h = %Home{pet: tabby}; println(speak(%{h | pet: rex}.pet))",
        "woof",
    ),
    accepts("tuple", "let p : (some Speaks, Int) = (rex, 1); let (a, _) = p; println(speak(a))", "woof"),
    accepts("lambda result", "let f : Int -> some Aged = fn(n) -> %Dog{years: n} end; println(age(f(4)))", "4"),
    accepts("a package as another", "let p : some Pet = rex; let q : some Aged = p; println(age(q))", "3"),
    accepts("no requirements", "constraint Any(t) do end; let p : some Any = 1; println(p)", "<some Any>"),
    accepts(
        "an exact overload wins over packing",
        """
        def kind(p : some Speaks) : String do "packed" end
        def kind(d : Dog) : String do "plain" end
        println((kind(rex), kind(tabby)))
        """,
        "(plain, packed)",
    ),
    reports("a whole list is not repacked", "let ds = [rex]; let ps : List(some Speaks) = ds", "type-mismatch"),
    reports("no way back", "let p : some Speaks = rex; let d : Dog = p", "type-mismatch", "some Speaks"),
    reports("no fields", "let p : some Speaks = rex; p.years", "type-mismatch", "no field `years`"),
    reports("no patterns", "let p : some Speaks = tabby; case p do tabby -> 1; _ -> 2 end", "type-mismatch"),
    reports("no other functions", "let p : some Speaks = rex; age(p)", "no-overload"),
    reports("no equality", "let p : some Speaks = rex; p == p", "no-instance", "Eq(some Speaks)"),
    reports("no widening", "let p : some Speaks = rex; let q : some Pet = p", "not-conforming", "age"),
)

test_conformance = table(
    PETS,
    accepts("after the fact", 'def speak(n : Int) : String do "beep" end; println(speak((1 : some Speaks)))', "beep"),
    accepts(
        "by a class method",
        "constraint Shown(t) do show : t -> String end; println(show(([1, 2] : some Shown)))",
        "[1, 2]",
    ),
    accepts(
        "by a generic function",
        "def age(xs : List(a)) : Int do length(xs) end; println(age(([true, false] : some Aged)))",
        "2",
    ),
    accepts(
        "the witness is fixed where the value is packed",
        """
        def age(x : a) : Int do 0 end
        let before : some Aged = tabby
        def age(c : Cat) : Int do 9 end
        let after : some Aged = tabby
        println((age(before), age(after)))
        """,
        "(0, 9)",
    ),
    reports("a missing function", "let p : some Aged = tabby", "not-conforming", "`age : Cat -> Int`"),
    reports("the component is named", "let p : some Pet = tabby", "not-conforming", "(from `Aged`)"),
    reports(
        "another result",
        "def age(c : Cat) : Float do 1.0 end; let p : some Aged = tabby",
        "not-conforming",
        "gives `Float`, not `Int`",
    ),
    reports("not by mapping", "let ps : List(some Aged) = [rex]; let p : some Aged = ps", "not-conforming"),
    reports(
        "not by packing",
        "def age(p : some Speaks) : Int do 0 end; let p : some Aged = tabby",
        "not-conforming",
    ),
    reports(
        "not with a dictionary that exists only at run time",
        "constraint Shown(t) do show : t -> String end; def hide([Show(a)], x : a) : some Shown do x end",
        "not-conforming",
        "would need the dictionary `Show(a)`",
    ),
)

test_bounds = table(
    PETS,
    accepts(
        "an unsafe constraint",
        "def winner([Rival(t)], a : t, b : t) : t do if beats(a, b) do a else b end end\n"
        "println(winner(rex, older(1, rex)).years)",
        "4",
    ),
    accepts(
        "a package meets its own",
        "def hear([Speaks(t)], x : t) : String do speak(x) end; println(hear((tabby : some Speaks)))",
        "meow",
    ),
    accepts(
        "a composition gives its components, and packs",
        """
        def hide([Aged(t)], x : t) : some Aged do x end
        def via([Pet(t)], x : t) : some Aged do hide(x) end
        println(age(via(rex)))
        """,
        "3",
    ),
    reports("unmet", "def f([Aged(t)], x : t) : Int do age(x) end; f(tabby)", "not-conforming", "Cat"),
    reports("not asked for", "def f(x : t) : some Aged do x end", "not-conforming", "add `[Aged(t)]`"),
)


def unsafe(name, requirement, reason):
    text = f"constraint C(t) do r : {requirement} end; def f(x : some C) : Int do 0 end"
    return reports(name, text, "not-object-safe", "because of `r`", reason)


test_object_safety = table(
    PETS,
    accepts(
        "a later parameter, and a result packed again",
        "let p : some Grows = rex; println((age(older(2, older(1, p))), age(p)))",
        "(6, 3)",
    ),
    accepts(
        "components with a function in common",
        "constraint Both(t) = Aged(t) & Grows(t); let p : some Both = rex; println(age(older(1, p)))",
        "4",
    ),
    unsafe("two of the type", "t -> t -> Bool", "takes 2 values"),
    unsafe("none of the type", "Int -> t", "takes no `t`"),
    unsafe("inside a parameter", "t -> List(t) -> Int", "a parameter has `t` inside"),
    unsafe("inside a callback", "t -> (t -> Int) -> Int", "a parameter has `t` inside"),
    unsafe("inside the result", "t -> Option(t)", "its result has `t` inside"),
    reports(
        "an unsafe component, however deep",
        "constraint A(t) = Pet(t) & Rival(t); constraint B(t) = Grows(t) & A(t); record R do x : some B end",
        "not-object-safe",
        "`beats` in its component `Rival`",
    ),
)

test_mapping = table(
    PETS + "let pets : List(some Speaks) = [rex, tabby]\n",
    accepts("a list", "pets |> speak |> println", "[woof, meow]"),
    accepts("nested", "println(speak([some(pets), none]))", "[some([woof, meow]), none]"),
    accepts("a result", "let r : Result(String, some Aged) = ok(rex); println(age(r))", "ok(3)"),
    accepts(
        "a functor of one's own",
        """
        type Two(a : Type) = two(a, a)
        instance Functor(Two) do def fmap(f, x) do case x do two(l, r) -> two(f(l), f(r)) end end end
        let both : Two(some Speaks) = two(tabby, rex)
        println(speak(both))
        """,
        "two(meow, woof)",
    ),
    accepts(
        "a vector",
        "import Data.Vec, open: [Vec]; let v : Vec(some Aged, 1) = [rex]; let w : Vec(Int, 1) = age(v); println(w)",
        "vcons(3, vnil)",
    ),
    accepts(
        "other arguments are evaluated once",
        """
        def noisy() : Int do println("once"); 1 end
        let ps : List(some Grows) = [rex, rex]
        println(age(older(noisy(), ps)))
        """,
        "once",
        "[4, 4]",
    ),
    reports("not over concrete values", "speak([rex])", "no-overload"),
    reports("not a plain function", "def f(p : some Speaks) : Int do 0 end; f(pets)", "not-conforming"),
    reports(
        "not without a functor",
        "type One(a : Type) = one(a); let o : One(some Aged) = one(rex); age(o)",
        "no-instance",
        "Functor(One)",
    ),
)

test_declaring = table(
    PETS,
    reports("some of a class", "def f(x : some Show) : Int do 0 end", "type-mismatch", "`Show` is a class"),
    reports("some of a type", "def f(x : some Dog) : Int do 0 end", "type-mismatch", "not a constraint"),
    reports("a class as a component", "constraint C(t) = Aged(t) & Eq(t)", "type-mismatch", "not a constraint"),
    reports("two variables", "constraint C(a, b) do f : a -> b end", "syntax", "exactly one type variable"),
    reports("a component at another type", "constraint C(t) = Aged(Int) & Speaks(t)", "syntax", "Aged(t)"),
    reports("a requirement twice", "constraint C(t) do f : t -> Int; f : t -> Int end", "duplicate-definition"),
    reports("a default", "constraint C(t) do def f(x : t) : Int do 0 end end", "syntax"),
)


def test_a_call_goes_through_the_code_table():
    cells = Cells(PETS, "let p : some Pet = rex")
    package, code = cells.run("p").value, cells.session.program.code
    assert [code.rows[index].title for index in package.indices] == ["speak(d : Dog) : String", "age(d : Dog) : Int"]
    code.functions[package.indices[1]] = lambda dog: 99
    assert cells.run("age(p)").text == "99"


def test_a_conformance_has_a_witness_or_a_reason_for_each_slot():
    speak, age = Cells(PETS).ask(conforms, "Cat : Pet").witnesses
    assert (speak.met, speak.component, speak.function) == (True, "Speaks", "speak(c : Cat) : String")
    assert (age.met, age.type, age.reason) == (False, "Cat -> Int", "no function visible here fits `age(Cat)`")


def test_safety_has_a_verdict_for_each_requirement():
    found = Cells(PETS, "constraint C(t) = Aged(t) & Rival(t)").ask(safety, "C")
    assert found.form == "some C"
    assert [(each.name, each.safe) for each in found.verdicts] == [("age", True), ("beats", False)]


@pytest.mark.parametrize(
    ("query", "text", "words"),
    [(conforms, "Dog", "a colon"), (conforms, "Dog : Eq", "not a constraint"), (safety, "Dog", "not a constraint")],
)
def test_a_question_about_something_else_is_refused(query, text, words):
    with pytest.raises(Failure) as failure:
        Cells(PETS).ask(query, text)
    assert words in failure.value.diagnostics[0].message
