"""A well-typed program is accepted, and the compiler and the checker both compute what it means."""

import re
from random import Random

from hypothesis import assume, event, example, given, note, settings
from hypothesis import strategies as st
from model import source
from typed_expressions import TooLarge
from typed_programs import Program

from pellucid.explain import queries
from programs import Cells

RANDOMS = st.randoms(use_true_random=True)


def answers(program, questions):
    """Check what compiled code gives and prints for each question. Yields the session, the question and the answer."""
    questions = list(questions)
    note("\n".join(program.declarations))
    cells = Cells(*program.random.choice([program.declarations, ["\n".join(program.declarations)]]))
    for form in +program.used:
        event(form)
    for type, (text, value) in questions:
        try:
            expected = source(value({}))
        except (TooLarge, OverflowError, ValueError, RecursionError):
            event("no modest answer")
            if program.total:
                continue
            return  # The model may have printed part of its output.
        note(question := f"({text} : {type})")
        result = cells.run(question)
        assert (result.text if result else "()") == expected
        assert cells.printed == program.printed
        yield cells, question, expected


def with_numerals(text):
    """The checker writes larger natural numbers as numerals."""
    while found := re.search(r"(?<!\w)((?:succ\(){7,})zero", text):
        count = found[1].count("(")
        text = f"{text[: found.start()]}{count}{text[found.end() + count :]}"
    return text


def compare_with_the_checker(program, questions):
    for cells, question, expected in answers(program, questions):
        assert cells.ask(queries.normalize, question).normal == with_numerals(expected)


@settings(max_examples=settings().max_examples // 4)
@given(RANDOMS)
# A guard matches on a call of a variable whose value still waits to be packed, which no type asks to be total.
@example(Random(4865))
def test_a_well_typed_program_prints_and_gives_what_it_means(random):
    program = Program(random)
    assume(list(answers(program, program.questions())))


@settings(max_examples=settings().max_examples // 7)
@given(RANDOMS)
def test_the_checker_computes_what_compiled_code_does(random):
    program = Program(random, total=True)
    compare_with_the_checker(program, program.questions())


@settings(max_examples=settings().max_examples // 15)
@given(RANDOMS)
def test_every_library_function_gives_one_answer_both_ways(random):
    program = Program(random, total=True)
    compare_with_the_checker(program, program.library_questions())
