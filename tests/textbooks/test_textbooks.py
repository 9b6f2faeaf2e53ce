"""The standard syllabus can be proved, and a proof stops checking when its statement is made false."""

from pathlib import Path

import pytest

from pellucid_kernel.views.messages.diagnostic import report
from programs import run


def text_of(book):
    return Path(__file__).with_name(f"{book}.pel").read_text(encoding="utf-8")


@pytest.mark.parametrize("book", ["foundations", pytest.param("language_foundations", marks=pytest.mark.slow)])
def test_every_proof_is_total_and_checks(book):
    text = text_of(book)
    assert text.count("@total\n") == text.count("def ")
    diagnostics = run(text).diagnostics
    assert not diagnostics, report(diagnostics)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("book", "right", "wrong"),
    [
        (
            "foundations",
            "Equal(rev(app(xs, ys)), app(rev(ys), rev(xs)))",
            "Equal(rev(app(xs, ys)), app(rev(xs), rev(ys)))",
        ),
        ("language_foundations", "q : Odd(n)) : Even(add(m, n))", "q : Odd(n)) : Odd(add(m, n))"),
    ],
)
def test_a_false_statement_is_refused(book, right, wrong):
    first, *_ = run(text_of(book).replace(right, wrong)).diagnostics
    assert first.code == "type-mismatch"
