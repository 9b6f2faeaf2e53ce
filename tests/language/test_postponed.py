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
    (session := Session(tmp_path, print)).execute(Source("declared", DECLARED))
    job = session.new_cell().job(is_statement=True)
    infer(job.scope(), parse_expression(Source("text", text)))
    assert waiting in "; ".join(map(str, job.unsolved.problems))
