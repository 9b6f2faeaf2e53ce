"""`replace` and `swap`, looking into a concrete box, how long a branch borrows, and bounds in a header."""

from programs import accepts, reports, table

test_exchanging = table(
    "record Two do left : Array(Int); right : Array(Int) end\nmut two = %Two{left: [1], right: [2]}\n",
    accepts("replace", "println(replace(&mut two.left, [3])); println(two.left)", "[1]", "[3]"),
    accepts("swap two fields", "swap(&mut two.left, &mut two.right); println((two.left[0], two.right[0]))", "(2, 1)"),
    accepts("copyable values", "mut a = 1; swap(&mut a, &mut two.left[0]); println(replace(&mut a, 5) + a)", "6"),
    accepts(
        "through a borrow, and as a value",
        """
        def take(slot : &mut Array(Int), by : (&mut Array(Int), Array(Int)) -> Array(Int)) : Array(Int) do
          by(slot, [])
        end
        println(take(&mut two.left, replace)); println(two.left)
        """,
        "[1]",
        "[]",
    ),
    reports("a place with itself", "swap(&mut two.left, &mut two.left)", "borrow-conflict"),
    accepts(
        "two items of an array, or one with itself",
        "mut rows : Array(Array(Int)) = [[1], [2], [3]]; rows.swap(0, 2); rows.swap(1, 1); println(rows)",
        "[[3], [2], [1]]",
    ),
    reports("a position that the array lacks", "two.left.swap(0, -1)", "runtime", "there is no item -1"),
    reports("two borrowed items", "swap(&mut two.left[0], &mut two.left[1])", "borrow-conflict", "`swap(i, j)`"),
    reports(
        "items of two rows, which that method could not exchange",
        "mut rows : Array(Array(Int)) = [[1], [2]]; swap(&mut rows[0][0], &mut rows[1][0])",
        "borrow-conflict",
        "work on a copy",
    ),
    reports("what cannot change", "let a = 1; println(replace(&mut a, 2))", "not-mutable"),
)

TREE = """
type Tree = leaf | node(Box(Tree), Int, Box(Tree))
record Cell do n : Int; items : Array(Int) end
def cell() : Box(Cell) do case Box.new(%Cell{n: 1, items: [2]}) do ok(b) -> b; err(_) -> panic("full") end end
def insert(tree : &mut Tree, x : Int) : Result(AllocError, Unit) do
  case &mut tree do
    leaf -> tree = node(Box.new(leaf)?, x, Box.new(leaf)?); ok(())
    node(left, y, right) -> if x < y do insert(left, x) else insert(right, x) end
  end
end
"""

test_boxes = table(
    TREE,
    accepts(
        "fields are read, assigned and borrowed",
        "mut b = cell(); b.n = b.n + 1; b.items.push(3); println((b.n, b.items[1])); println(&b.items)",
        "(2, 3)",
        "[2, 3]",
    ),
    accepts(
        "it is lent as its payload, to an overload too",
        """
        def bump(c : &mut Cell) : Unit do c.n = c.n + 1 end
        def size(c : &Cell) : Int do c.n end
        def size(t : &Tree) : Int do 0 end
        mut b = Box.new(cell())?; bump(&mut b); println(size(&b))
        """,
        "2",
    ),
    accepts(
        "a borrowed pattern looks through it",
        """
        mut tree = leaf
        for x in [2, 1, 3] do insert(&mut tree, x)? end
        case &mut tree do node(node(_, x, _), _, _) -> x = 10; _ -> () end
        case &tree do node(node(leaf, x, leaf), y, node(_, z, _)) -> println((x, y, z)); _ -> () end
        println(Heap.live()); drop(tree); println(Heap.live())
        """,
        "(10, 2, 3)",
        "6",
        "0",
    ),
    accepts(
        "an owning pattern frees it",
        """
        let %Cell{items: items} = cell()
        println((items[0], Heap.live()))
        case some(cell()) do some(%Cell{n: 0}) -> (); some(%Cell{n: n}) -> println((n, Heap.live())); none -> () end
        for %Cell{n: n} in [cell(), cell()] do println(Heap.live()) end
        """,
        *["(2, 0)", "(1, 0)", "1", "0"],
    ),
    accepts(
        "also where it holds no owner",
        "for (a, b) in [Box.new((1, 2))?] do println(a + b) end; println(Heap.live())",
        "3",
        "0",
    ),
    reports(
        "a missing case",
        "def f(b : &Box(Tree)) : Int do case b do leaf -> 0 end end",
        "missing-cases",
        "`node(_, _, _)`",
    ),
    reports("a field does not move out", "let b = cell(); let items = b.items", "cannot-move"),
    reports("nor change in a fixed box", "let b = cell(); b.n = 2", "not-mutable"),
    reports("by value it stays a box", "def eat(c : Cell) : Unit do () end\neat(cell())", "type-mismatch"),
    reports("no program builds one", "let b = box_holding(1)", "unknown-name"),
    reports("or names its pattern", "case cell() do box_holding(c) -> () end", "unknown-name"),
    reports(
        "a box of a protocol stays shut",
        """
        protocol Sized do def size(&self) : Int end
        record One do n : Int; def size(&self) : Int do 1 end end
        def peek(one : &One) : Int do one.n end
        def f(b : &Box(Sized)) : Int do peek(b) end
        def g(b : &Box(Sized)) : Int do case b do %One{n: n} -> n end end
        def h(b : &Box(Sized)) : Int do b.n end
        """,
        "type-mismatch type-mismatch unknown-name",
    ),
)


def branch(body):
    header = "def f(slot : &mut Option(Array(Int)), c : Bool) : Unit"
    return f"{header} do case &mut slot do none -> (); some(xs) -> {body} end end"


test_how_long_a_branch_borrows = table(
    "def first(xs : &Array(Int), n : Int) : Unit do println(xs[n]) end\n",
    accepts(
        "until the last use",
        branch("println(xs.len()); slot = none")
        + "\nmut s : Option(Array(Int)) = some([1]); f(&mut s, true); println(s)",
        "1",
        "none",
    ),
    accepts("on each path", branch("if c do slot = none else xs.push(1) end")),
    accepts("a loop that is left", branch("while c do xs.push(1); slot = none; break end")),
    accepts("the new value may read it", branch("slot = some([xs.len()])")),
    reports("a later use", branch("if c do slot = none end; xs.push(1)"), "borrow-conflict", "last use of `xs`"),
    reports("the next turn", branch("while c do xs.push(1); slot = none end"), "borrow-conflict", "next turn"),
    reports("a use after the loop", branch("while c do slot = none; break end; xs.push(1)"), "borrow-conflict"),
    reports("a loop over it", branch("for x in &xs do slot = none end"), "borrow-conflict"),
    reports("a call that has it", branch("first(&xs, do slot = none; 0 end)"), "borrow-conflict"),
    reports("a part of a part", branch("case &mut xs[0] do x -> slot = none; x = 1 end"), "borrow-conflict"),
)

ADAPTERS = """
protocol Iterator(a : Type) do def next(&mut self) : Option(a) end
record Upto do
  n : Int
  def next(&mut self) : Option(Int) do if self.n == 0 do none else self.n = self.n - 1; some(self.n + 1) end end
end
record Mapped(a : Type, b : Type, i : Iterator(a)) do
  inner : i
  f : a -> b
  def new(inner : i, f : a -> b) : Self do %Mapped{inner: inner, f: f} end
  def next(&mut self) : Option(b) do fmap(self.f, self.inner.next()) end
end
def total({i : Iterator(Int)}, items : &mut i) : Int do
  case items.next() do none -> 0; some(n) -> n + total(items) end
end
def double(n : Int) : Int do n * 2 end
"""

test_bounds_in_a_header = table(
    ADAPTERS,
    accepts(
        "adapters nest, with no box",
        "mut m = Mapped.new(Mapped.new(%Upto{n: 3}, double), double); println((total(&mut m), Heap.live()))",
        "(24, 0)",
    ),
    accepts(
        "generic code builds one",
        """
        def doubled({i : Iterator(Int)}, items : i) : Int do mut m = %Mapped{inner: items, f: double}; total(&mut m) end
        println(doubled(%Upto{n: 2}))
        """,
        "6",
    ),
    accepts(
        "it can be boxed, and can hold a box",
        """
        mut b = Box(Iterator(Int)).new(Mapped.new(Box(Iterator(Int)).new(%Upto{n: 2})?, double))?
        println(total(&mut b)); drop(b); println(Heap.live())
        """,
        "6",
        "0",
    ),
    reports("the bound is required", "let m = %Mapped{inner: 3, f: double}", "not-conforming"),
    reports("a class has none", "class Over(i : Iterator(Int)) do end", "syntax"),
)

test_a_loop_over_a_box = table(
    "let items : Array(Int) = [1, 2]\n",
    accepts(
        "borrows the payload",
        "mut held = Box.new(items)?\nfor n in &mut held do n = n * 2 end\nfor n in &held do println(n) end",
        "2",
        "4",
    ),
    reports(
        "which stays borrowed", "mut held = Box.new(items)?\nfor n in &held do held.push(n) end", "borrow-conflict"
    ),
)
