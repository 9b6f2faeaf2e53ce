"""Moves, borrows and drops: for each rule, a program that keeps it and one that breaks it."""

import pytest

from pellucid.diagnostics import Failure
from programs import VEC, Cells, accepts, reports, table

RES = """
record Res do
  name : String
  def size(&self) : Int do 1 end
  def rename(&mut self, name : String) : Unit do self.name = name end
  def drop(&mut self) : Unit do println(self.name) end
end
record Two do left : Res; right : Res end
def res(name : String) : Res do %Res{name: name} end
def two() : Two do %Two{left: res("left"), right: res("right")} end
def eat(r : Res) : Int do 1 end
def peek(r : &Res) : Int do 1 end
def fail() : Result(String, Int) do err("no") end
"""
A = 'let a = res("a")\n'
MUT_A = 'mut a = res("a")\n'

test_moves = table(
    RES,
    accepts("a move hands over the drop", A + 'let b = a; eat(b); println("end")', "a", "end"),
    reports("use after a move", A + "let b = a; let _ = peek(&a)", "use-after-move", "moved here", "used here"),
    accepts("a move on each path", A + "if true do eat(a) else eat(a) end", "a"),
    accepts("a move on the path not taken", A + 'if false do drop(a) end; println("end")', "end", "a"),
    reports("use after a move on one path", A + "if false do drop(a) end; eat(a)", "use-after-move", "may have been"),
    reports("a move after &&", A + "false && eat(a) > 0; eat(a)", "use-after-move"),
    accepts("assigned again after a move", MUT_A + 'drop(a); a = res("b"); let _ = peek(&a)', "a", "b"),
    reports("a field of what was moved", MUT_A + 'drop(a); a.name = "b"', "use-after-move"),
    reports("data that holds an owner", A + "let o = some((1, a)); let p = o; let q = o", "use-after-move"),
    accepts("other data is copied", "let o = some((1, 2)); let p = o; println(o == p)", "true"),
    accepts("a borrow is passed on", "def f(r : &Res) : Int do peek(r) end\n" + A + "println(f(&a))", "1", "a"),
    reports("out of a borrow", "def f(r : &Res) : Int do eat(r) end", "cannot-move", "borrowed here"),
    reports("out of a mutable borrow", "def f(r : &mut Res) : Res do r end", "cannot-move"),
    accepts("a field is borrowed", "let t = two(); let _ = peek(&t.right)", "left", "right"),
    reports("out of a field", "let t = two(); eat(t.left)", "cannot-move"),
    accepts("an item is popped", 'mut xs : Array(Res) = [res("a"), res("b")]; xs.pop(); ()', "b", "a"),
    reports("out of an index", 'let xs : Array(Res) = [res("a")]; eat(xs[0])', "cannot-move", "`pop`"),
    accepts("refilled in a loop", MUT_A + "for i in range(0, 2) do eat(a); a = res(show(i)) end", "a", "0", "1"),
    reports("in a loop", A + "for i in range(0, 2) do drop(a) end", "cannot-move", "outside the loop"),
    reports("in a loop's condition", A + "while eat(a) > 0 do () end", "cannot-move"),
    accepts("case takes apart", "case two() do %Two{left: l, right: r} -> eat(r); () end", "right", "left"),
    reports(
        "case on a type with a drop",
        """
        type Lock = lock(Res) do def drop(&mut self) : Unit do () end end
        case lock(res("a")) do lock(r) -> eat(r) end
        """,
        "cannot-move",
    ),
    accepts("a guard borrows", 'case some(res("a")) do some(r) when peek(&r) > 1 -> 1; _ -> 2 end', "a"),
    reports("a guard moves", 'case some(res("a")) do some(r) when eat(r) > 1 -> 1; _ -> 2 end', "cannot-move"),
    reports("a guard changes", MUT_A + 'case 1 do _ when a.rename("b") == () -> 1; _ -> 2 end', "not-mutable"),
    accepts("an update", 'let t = two(); let u = %{t | left: res("new")}; println(0)', "left", "0", "new", "right"),
    reports("an update consumes", 'let t = two(); let u = %{t | left: res("new")}; drop(t)', "use-after-move"),
    reports("an update with a drop", A + '%{a | name: "b"}', "cannot-move"),
    accepts(
        "println and assert borrow",
        "let xs : Array(Int) = [1]; println(xs); assert xs == xs; println(xs.len())",
        "[1]",
        "1",
    ),
)

test_sorts = table(
    RES + VEC,
    accepts("a Type stands for an Owned", "def id({t : Owned}, x : t) : t do x end\nprintln(id(1))", "1"),
    accepts("an Owned variable", 'def id({t : Owned}, x : t) : t do x end\nid(res("a")); ()', "a"),
    reports("an Owned is no Type", 'def id(x : t) : t do x end\nid(res("a"))', "not-copyable"),
    reports("an Owned variable moves", "def f({t : Owned}, x : t) : (t, t) do (x, x) end", "use-after-move"),
    reports("an index", "type Tagged(r : Res) = tagged", "not-copyable"),
    reports("a hidden type", 'type Any = any({t : Type}, t)\nany(res("a"))', "not-copyable"),
    reports("a computed type", "@total\ndef pick(b : Bool) : Type do if b do Res else Int end end", "not-copyable"),
    accepts("a stored parameter", 'type Cell(a : Type) = cell(a)\nlet c = cell(res("a"))', "a"),
    reports(
        "a parameter that is not stored", "type Maker(a : Type) = maker(() -> a)\nlet _ = Maker(Res)", "not-copyable"
    ),
    *(
        make(f"methods with a : {sort}", text.replace("SORT", sort), outcome)
        for text in [
            """
            record Cell(a : SORT) do held : a; def size(&self) : Int do 1 end end
            let c = %Cell{held: res("a")}
            let _ = c.size()
            """
        ]
        for make, sort, outcome in [(accepts, "Owned", "a"), (reports, "Type", "not-copyable")]
    ),
    accepts("all arguments at once", 'def f(r : Res, n : Int) : Int do n end\nlet g = f; g(res("a"), 1)', "a"),
    reports("some arguments", 'def f(r : Res, n : Int) : Int do n end\nf(res("a"))', "type-mismatch"),
    reports("some arguments before a borrow", "def f(n : Int, r : &Res) : Int do n end\nlet _ = f(1)", "type-mismatch"),
    reports("a shorter arrow", "def f(n : Int, r : Res) : Int do n end\nmap([1], f)", "type-mismatch"),
)

test_changes_and_borrows = table(
    RES + "def both(x : &mut Res, y : &Res) : Unit do x.rename(y.name) end\n",
    accepts(
        "a change does not show through a copy",
        "record P do x : Int end\nmut p = %P{x: 1}; mut q = p; q.x = 2; println((p.x, q.x))",
        "(1, 2)",
    ),
    reports("a let", "let n = 1; n = 2", "not-mutable", "`mut n = …`"),
    reports("a field of a let", A + 'a.name = "b"', "not-mutable"),
    reports("an item of a let", "let xs : Array(Int) = [1]; xs[0] = 2", "not-mutable"),
    reports("a mutating method", A + 'a.rename("b")', "not-mutable"),
    reports("a parameter", 'def f(r : Res) : Unit do r.rename("b") end', "not-mutable", "`mut changed = r`"),
    reports("through &", 'def f(r : &Res) : Unit do r.rename("b") end', "not-mutable", "`&mut`"),
    accepts(
        "a copyable through a borrow",
        "def f(n : &mut Int) : Unit do n = n + 1 end\nmut n = 1; f(&mut n); println(n)",
        "2",
    ),
    reports("a borrow in a variable", A + "let b = &a", "borrow-escape"),
    reports("a borrow in data", A + "(&a, 1)", "borrow-escape"),
    reports("a borrow as a field's type", "record View do of : &Res end", "borrow-escape"),
    accepts("two fields", "mut t = two(); both(&mut t.left, &t.right)", "right", "right"),
    reports("one variable twice", MUT_A + "both(&mut a, &a)", "borrow-conflict", "borrowed mutably here"),
    reports("two indices", "mut xs : Array(Res) = []; both(&mut xs[0], &xs[1])", "borrow-conflict"),
    accepts("read while borrowed", A + "case &a do r -> println(peek(&a) + peek(r)) end", "2", "a"),
    reports("moved while borrowed", A + "case &a do r -> eat(a); println(peek(r)) end", "borrow-conflict"),
    reports("changed while borrowed", "mut xs : Array(Int) = []; for x in &xs do xs.push(x) end", "borrow-conflict"),
    reports(
        "read while borrowed mutably",
        "mut xs : Array(Int) = []; for x in &mut xs do x = xs.len() end",
        "borrow-conflict",
    ),
    accepts("arguments before the receiver", MUT_A + 'a.rename(a.name ++ "b")', "ab"),
    reports("an argument moves the receiver", MUT_A + "a.rename(show(eat(a)))", "use-after-move"),
    accepts("a fn copies", "mut n = 1; let f = fn() -> n end; n = 2; println(f())", "1"),
    reports("a fn changes its copy", "mut n = 1; let f = fn() -> n = 2 end", "not-mutable"),
    reports("a fn captures an owner", A + "let f = fn() -> a.size() end", "not-copyable", "BoxedCallable"),
    reports("a fn captures a borrow", "def f(n : &Int) : () -> Int do fn() -> n end end", "borrow-escape"),
)

test_drops = table(
    RES,
    accepts(
        "last declared first, then parameters",
        'def f(p : Res) : Unit do let a = res("a"); let b = res("b") end\nf(res("p"))',
        "b",
        "a",
        "p",
    ),
    accepts("assigned over", MUT_A + 'a = res("b"); println(0)', "a", "0", "b"),
    accepts(
        "left by ?", 'def f() : Result(String, Int) do let a = res("a"); ok(fail()?) end\nprintln(f())', "a", "err(no)"
    ),
    reports("left by an error", 'def f() : Int do let a = res("a"); 1 / 0 end\nf()', "runtime", after=["a"]),
    reports("? at top level", A + "fail()?; println(0)", "runtime", '"no"', after=["a"]),
    reports("? where no Result is returned", "def f() : Int do fail()? end", "type-mismatch"),
    accepts(
        "a value before its fields",
        'record Outer do t : Two; def drop(&mut self) : Unit do println("outer") end end\n%Outer{t: two()}; ()',
        *["outer", "left", "right"],
    ),
    accepts("items first to last", 'let xs : Array(Res) = [res("a"), res("b")]', "a", "b"),
    accepts("temporaries newest first", 'println(res("a").size() + res("b").size()); println(0)', "2", "b", "a", "0"),
    accepts(
        "_ at the end of its branch",
        'case some(res("a")) do some(_) -> println(0); none -> () end; println(1)',
        "0",
        "a",
        "1",
    ),
    accepts("clear", 'mut xs : Array(Res) = [res("a")]; xs.clear(); println(0)', "a", "0"),
    accepts("insert", 'mut d = %{1 => res("a")}; d.insert(1, res("b")); println(0)', "a", "0", "b"),
    accepts(
        "an abandoned for",
        """
        def f(xs : Array(Res)) : Result(String, Unit) do for x in xs do fail()?; () end; ok(()) end
        let _ = f([res("a"), res("b")]); println(0)
        """,
        *["a", "b", "0"],
    ),
    reports("drop as a method", MUT_A + "a.drop()", "bad-drop"),
    accepts(
        "a failed allocation",
        """
        Heap.fail_after(1)
        let kept = Box.new(res("a")); let lost = Box.new(res("b"))
        Heap.restore()
        let later = Box.new(1)?
        println(Heap.live())
        """,
        *["b", "2", "a"],
    ),
)

test_collections = table(
    "",
    accepts(
        "an array",
        "mut xs : Array(Int) = [1, 2]; let ys = xs.copy(); xs.push(3); xs.reverse(); println((xs.pop(), xs[0], ys))",
        "(some(1), 3, [1, 2])",
    ),
    reports("a copy of owners", "let xs : Array(Array(Int)) = []; xs.copy()", "not-copyable"),
    reports("a negative index", "let xs : Array(Int) = [1]; println(xs[-1])", "runtime"),
    accepts(
        "a dictionary keeps its order",
        'mut d = %{(2, "b") => 1}; d.insert((1, "a"), 2); for (_, n) in &d do println(n) end',
        *["1", "2"],
    ),
    reports("a missing key", 'let d = %{"a" => 1}; println(d["b"])', "runtime"),
    reports("a Float as a key", "%{1.5 => 1}", "type-mismatch"),
)


def failure_of(cells, text):
    with pytest.raises(Failure) as failure:
        cells.run(text)
    (diagnostic,) = failure.value.diagnostics
    return diagnostic


def printed(cells):
    return "".join(cells.printed).split()


def test_a_move_in_an_earlier_cell_is_marked_there():
    diagnostic = failure_of(Cells(RES, A, "let b = a"), "peek(&a)")
    assert diagnostic.code == "use-after-move"
    assert [mark.span.source.text for mark in diagnostic.related] == ["let b = a"]


def test_a_cell_that_is_rejected_moves_nothing():
    cells = Cells(RES, A)
    assert failure_of(cells, "eat(a); eat(a)").code == "use-after-move"
    assert cells.run("peek(&a)").value == 1 and printed(cells) == []


def test_a_cell_that_fails_has_made_only_the_moves_that_it_reached():
    cells = Cells(RES, A, 'let b = res("b")')
    assert failure_of(cells, "eat(a); 1 / 0; eat(b)").code == "runtime"
    assert failure_of(cells, "peek(&a)").code == "use-after-move"
    assert cells.run("peek(&b)").value == 1 and printed(cells) == ["a"]


def test_a_later_cell_may_assign_what_was_moved():
    cells = Cells(RES, MUT_A, "eat(a)", 'a = res("b")')
    assert cells.run("a.name").value == "b" and printed(cells) == ["a"]


def test_a_top_level_owner_lives_until_its_name_is_bound_again_or_the_session_ends():
    cells = Cells(RES, A, 'let b = res("b")')
    assert printed(cells) == []
    cells.run('let a = res("c")')
    assert printed(cells) == ["a"]
    cells.session.close()
    assert printed(cells) == ["a", "c", "b"]


BRITTLE = """
record Brittle do
  n : Int
  def drop(&mut self) : Unit do panic("brittle") end
end
def brittle() : Brittle do %Brittle{n: 0} end
"""


@pytest.mark.parametrize("place", ["{}", "def f() : Unit do {}; () end; f()"], ids=["top level", "function"])
@pytest.mark.parametrize(
    "statement",
    [
        'let (a, _) = (res("a"), brittle())',
        'let (_, a) = (brittle(), res("a"))',
        'let ((a, _), n) = ((res("a"), brittle()), 1)',
        'let (a, %Brittle{n: n}) = (res("a"), brittle())',
        'let (a, n) = (res("a"), brittle().n)',
        'mut a = res(if brittle().n == 0 do "a" else "b" end)',
        'case (res("a"), brittle()) do (a, _) -> a end',
        'for (a, _) in ([(res("a"), brittle())] : Array((Res, Brittle))) do () end',
    ],
)
def test_a_drop_that_fails_beside_a_binding_does_not_lose_what_was_bound(statement, place):
    cells = Cells(RES, BRITTLE)
    assert failure_of(cells, place.format(statement)).code == "runtime"
    assert printed(cells) == ["a"]
    assert failure_of(cells, "a").code == "unknown-name"
