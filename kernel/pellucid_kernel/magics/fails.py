"""`%%fails`: a mistake made on purpose, which a notebook can show and then go on from."""

from pellucid.diagnostics import Failure
from pellucid_kernel import errors
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.messages.explanation import explained_view


@magic(
    "%%fails code",
    "Expects the cell to fail with this error code. It shows the error, and the notebook runs on.",
    '%%fails type-mismatch\nlet age : Int = "forty"',
    runs="a body that fails",
)
def fails(call: Call) -> None:
    expected, call.cell.visit.may_fail = call.argument.text, True
    try:
        call.cell.run(call.body.start)
    except Failure as failure:
        found = call.cell.runner.errors_of(failure)
    else:
        raise Failure(errors.DidNotFail(call.argument, expected))
    if all(error.code != expected for error in found):
        raise Failure(errors.FailedOtherwise(call.argument, expected, found[0].code), *found)
    call.show(doc.line(doc.Badge("fails as expected", "good")), *[explained_view(error) for error in found])
