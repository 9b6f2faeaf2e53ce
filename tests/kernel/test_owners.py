"""The chart of `%%owners`, which also comes with every refusal of a move, a borrow or a change."""

import re

import pytest

from pellucid.lower.ownership import chart

HELPERS = """def eat(a : Array(Int)) : Int do a.len() end
def grow(a : &mut Array(Int), b : &Array(Int)) : Unit do a.push(b.len()) end"""


def column(shown, name):
    """What the first chart says of a variable, for each line."""
    heading, _, *rows = re.search(r"^ *line +source.*(\n +[─\d].*)+", shown, re.M)[0].split("\n")
    starts = [each.start() for each in re.finditer(r"\S+", heading)]
    at = heading.split().index(name, 2)
    return [row[starts[at] : [*starts, None][at + 1]].strip() for row in rows]


def charted(notebook, table, name):
    """Each row of the table has a line of a cell, and after `##` what the chart has to say there."""
    lines, expected = zip(*[row.split("##") for row in table.strip("\n").split("\n")], strict=True)
    notebook.run(HELPERS)
    ran = notebook.attempt("%%owners\n" + "\n".join(lines))
    assert column(ran.shown, name) == [each.strip() for each in expected], ran.shown + ran.error
    return ran


ACCEPTED = {
    "a move on one path": """
def f(a : Array(Int), c : Bool) : Int do ## [owns]
  let n = if c do                        ## owns
    eat(a)                               ## [moved]
    1                                    ## moved
  else                                   ## owns
    0                                    ## owns
  end                                    ## [maybe moved]
  # a comment                            ## maybe moved
  n                                      ## maybe moved
end                                      ## [maybe dropped]
""",
    "a move on every path": """
def f(a : Array(Int), n : Int) : Int do ## [owns]
  case n do                             ## owns
    0 -> eat(a)                         ## [moved]
    1 -> drop(a); 1                     ## [dropped]
    _ ->                                ## owns
      eat(a)                            ## [moved]
  end                                   ## [moved]
end                                     ## moved
""",
    "loans": """
def f(b : &Array(Int)) : Unit do ##
  mut a : Array(Int) = []        ## [owns]
  grow(&mut a,                   ## [lent mutably]
       b)                        ## lent mutably
  for x in &a do                 ## [lent]
    println(x)                   ## lent
  end                            ## lent
  println(0)                     ## owns
end                              ## [dropped]
""",
    "assignments": """
def f() : Unit do         ##
  mut a : Array(Int) = [] ## [owns]
  a = [1]                 ## [dropped] [owns]
  let b = a               ## [moved]
  a = [2]                 ## [owns]
  drop(a)                 ## [dropped]
end                       ## dropped
""",
    "a pattern's variable": """
def f(o : Option(Array(Int))) : Int do ##
  case o do                            ##
    some(a) ->                         ## [owns]
      a.len()                          ## [lent] [dropped]
    none -> 0                          ##
  end                                  ##
end                                    ##
""",
    "a method": """
record Bag do size : Int; def f(&self, a : &mut Array(Int)) : Unit do ## [borrows mutably]
  println(self.size)                                                  ## borrows mutably
end end                                                               ## borrows mutably
""",
    "leaving a function early": """
def f(a : Array(Int), o : Option(Int)) : Option(Int) do ## [owns]
  if a.len() == 0 do                                    ## [lent]
    return none                                         ## [dropped]
  end                                                   ## owns
  let n = o?                                            ## [maybe dropped]
  println(n)                                            ## owns
  some(n)                                               ## owns
end                                                     ## [dropped]
""",
    "leaving a loop early": """
def f(o : Option(Array(Int))) : Unit do ##
  while true do                         ##
    let a : Array(Int) = []             ## [owns]
    if true do                          ## owns
      break                             ## [dropped]
    end                                 ## owns
  end                                   ## [dropped]
end                                     ##
""",
    "what is not left behind": """
def f(o : Option(Array(Int))) : Option(Array(Int)) do ##
  let a = o?                                          ## [owns]
  while true do break end                             ## owns
  return some(a)                                      ## [moved]
end                                                   ## moved
""",
    "statements": """
mut a : Array(Int) = [] ## [owns]
a.push(1)               ## [lent mutably]
eat(a)                  ## [moved]
""",
}


@pytest.mark.parametrize("table", ACCEPTED.values(), ids=ACCEPTED)
def test_a_chart_follows_a_variable_line_by_line(notebook, table):
    assert not charted(notebook, table, "a").codes


REFUSED = {
    "use-after-move": """
def f(a : Array(Int)) : Int do ## [owns]
  let taken = a                ## [moved]
  a.len()                      ## moved [refused]
end                            ##
""",
    "borrow-conflict": """
mut a : Array(Int) = [] ## [owns]
for x in &a do          ## [lent]
  a.push(x)             ## lent [refused]
end                     ##
""",
    "cannot-move": """
def f(a : Array(Array(Int))) : Int do ## [owns]
  eat(a[0])                           ## owns [refused]
end                                   ##
""",
    "not-copyable": """
def f(a : Array(Int)) : Int do ## [owns]
  let n = a.len()              ## [lent]
  if n > 0 do                  ## owns
    length([a] ++ [])          ## owns
  else 0 end                   ##
end                            ##
""",
    "borrow-escape": """
def f(a : Array(Int)) : Int do ## [owns]
  println(a)                   ## [lent]
  let kept = &a                ## owns [refused]
  kept.len()                   ##
end                            ##
""",
    "not-mutable": """
def f() : Unit do ##
  let a = 1       ## [owns]
  a = 2           ## owns [refused]
end               ##
""",
}


@pytest.mark.parametrize("code", REFUSED)
def test_a_refusal_has_its_chart_once_and_without_the_magic_folded(notebook, code):
    ran = charted(notebook, REFUSED[code], "a")
    assert (ran.codes, ran.shown.count("source")) == ([code], 1)
    bare = notebook.attempt(re.sub("##.*", "", REFUSED[code]))
    assert column(bare.shown, "a") == column(ran.shown, "a")
    assert "<details>" in bare.views[-1]["text/html"]


def test_every_function_is_charted_though_others_are_refused(notebook):
    ran = notebook.attempt(
        f"%%owners\n{HELPERS}\nrecord Bag do\n  items : Array(Int)\n  def one(&self) : Int do eat(self.items) end\n"
        "  def two(self) : Int do 2 end\n  def three(self) : Int do drop(self); self.two() end\nend"
    )
    titles = ["eat", "grow", "Bag.one [refused]", "Bag.two", "Bag.three [refused]"]
    assert (re.findall("Owners: (.*)", ran.shown), ran.codes) == (titles, ["cannot-move", "use-after-move"])


def test_a_function_that_was_checked_before_is_charted_as_it_is_written_now(notebook):
    notebook.run("def f(a : Array(Int)) : Int do\n  let b = a\n  0\nend", "cell")
    ran = notebook.run("%%owners\ndef f(a : Array(Int)) : Int do\n  # <b>\n\n  let b = a\n  0\nend", "cell")
    assert column(ran.shown, "a") == ["[owns]", "owns", "owns", "[moved]", "moved", "moved"]
    assert "<b>" not in ran.views[-1]["text/html"]


def test_a_large_chart_keeps_what_is_refused(notebook, monkeypatch):
    monkeypatch.setattr(chart, "MOST_LINES", 5)
    lets = "".join(f"let a{n} : Array(Int) = []\n" for n in range(20))
    ran = notebook.attempt(f"def f() : Int do\n{lets}drop(a19)\na19.len()\nend")
    assert column(ran.shown, "a19")[-3:] == ["[owns]", "[dropped]", "dropped [refused]"]
    assert "8 more variables left out" in ran.shown and "19 more lines left out" in ran.shown
