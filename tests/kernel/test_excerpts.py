"""How a diagnostic is laid out around the places that it marks."""

from pellucid.diagnostics import Diagnostic, Mark
from pellucid.source import Source, Span
from pellucid_kernel.views.messages.diagnostic import report


class Slip(Diagnostic):
    code = "slip"
    says = "something is wrong"
    points = "here"
    others: tuple = ()
    remarks: tuple = ()

    @property
    def related(self):
        return tuple(Mark(span, "and here") for span in self.others)

    @property
    def notes(self):
        return self.remarks


def at(text, word, name="main.pel"):
    return Span(Source(name, text), text.index(word), text.index(word) + len(word))


def lines(*arguments, **options):
    return report([Slip(*arguments, **options)]).splitlines()


def test_one_place():
    assert lines(at("\nlet x = oops\n", "oops"), remarks=("one\ntwo",)) == [
        "error[slip]: something is wrong",
        " --> main.pel:2:9",
        "2 | let x = oops",
        "  |         ^^^^ here",
        "  = note: one",
        "          two",
    ]


def test_no_place():
    assert lines(None) == ["error[slip]: something is wrong"]


def test_two_places_in_the_order_of_the_text_and_one_in_another_file():
    text = "first" + "\n" * 11 + "second"
    assert lines(at(text, "second"), (at(text, "first"), at("a third", "third", "other.pel")))[1:] == [
        "  --> main.pel:12:1",
        " 1 | first",
        "   | ----- and here",
        "   ⋮",
        "12 | second",
        "   | ^^^^^^ here",
        "  --> other.pel:1:3",
        " 1 | a third",
        "   |   ----- and here",
    ]


def test_marks_line_up_after_tabs_and_wide_characters():
    assert lines(at('\t"漢字" oops', "oops"))[2:] == ['1 |     "漢字" oops', "  |            ^^^^ here"]


def test_the_end_of_the_text_can_be_marked():
    assert lines(Span(Source("main.pel", "1 +"), 3, 3))[2:] == ["1 | 1 +", "  |    ^ here"]


def test_a_long_line_is_shown_around_each_mark():
    text = "early " + "x " * 5_000 + "oops" + " y" * 5_000
    _, _, start, _, middle, marks = lines(at(text, "oops"), (at(text, "early"),))
    assert start.startswith("1 | early")
    assert middle.startswith("1 | …") and middle.endswith("…") and len(middle) < 130
    assert middle.index("oops") == marks.index("^^^^")


def test_a_long_span_shows_its_ends():
    text = "\n".join(f"line{number}" for number in range(1, 501))
    shown = [line.split()[-1] for line in lines(at(text, text))[2:] if "^" not in line]
    assert shown == ["line1", "line2", "⋮", "line500"]


def test_a_flood_of_errors_is_counted():
    text = report([Slip(at("oops", "oops"))] * 10_000)
    assert text.endswith(f"{10_000 - text.count('error[slip]'):,} more messages left out")


def test_colour_is_only_given_when_asked_for():
    errors = [Slip(at("\x1b[31m oops", "oops"))]
    assert "\x1b" not in report(errors)
    assert "\x1b[1;31merror[slip]" in report(errors, colour=True)
