"""A postponed constraint is a record, which says what it waits for."""

import pytest

from pellucid.elaborate.judgements import infer
from pellucid.session import Session
from pellucid.source import Source
from pellucid.syntax.parser import parse_expression

DECLARED = """
def size(n : Int) : Int do n end
def size(s : String) : Int do 0 end
type Proxy(n : Int) = proxy
def shifted({n : Int}, p : Proxy(n + 1)) : Int do 0 end
"""


def job_after(folder, text):
    (session := Session(folder, print)).execute(Source("declared", DECLARED))
    job = session.new_cell().job(is_statement=True)
    infer(job.scope(), parse_expression(Source("text", text)))
    return job


@pytest.mark.parametrize(
    ("text", "waiting"),
    [
        ("fn(x) -> show(x) end", "a dictionary for Show(_)"),
        ("fn(x) -> size(x) end", "which size gives"),
        ("fn(x) -> x.pages end", "for x.pages"),
        ("shifted((proxy : Proxy(3)))", "3 = _ + 1"),
    ],
)
def test_it_can_be_printed(tmp_path, text, waiting):
    assert waiting in "; ".join(map(str, job_after(tmp_path, text).unsolved.problems))


@pytest.mark.parametrize(
    ("text", "waiting"),
    [
        ("case some(1) do none | some(_) -> 0 end", "the branches cover Option(Int); no warning is repeated"),
        ("do let (a, b) = (1, true); a end", "(a, b) covers (Int, Bool)"),
        ("do 1; 2 end", "a value of Int can be discarded"),
        ("size(?gap + 1)", "?gap : Int"),
        ("([1] : List(_))", "the type Int is determined"),
        ("(proxy : Proxy(_))", "the value _ is determined"),
        ("do @total def go(n : Int) : Int do go(n) end; 0 end", "whether go ends; go is total"),
        ("do assert 1 == 1; 0 end", "values of Int can be compared"),
        ("(?gap : Dict(String, Int))", "String can be a key"),
        ("length([1])", "Int is copyable"),
    ],
)
def test_so_can_a_check_that_waits_for_the_end(tmp_path, text, waiting):
    job = job_after(tmp_path, text)
    assert waiting in "; ".join(map(str, job.unsolved.afterwards + job.tally.last_checks))
