"""A function's recursive calls, and which argument gets smaller in each."""

from pellucid.reports import Descent, RecursiveCall, Totality
from pellucid_kernel.views import document as doc


def totality_view(totality: Totality) -> doc.Block:
    blocks: list[doc.Block] = []
    if totality.obstacles:
        blocks += [doc.prose(obstacle, doc.Badge("not total", "error")) for obstacle in totality.obstacles]
    elif totality.promised:
        blocks.append(doc.prose("It always ends, so a type may call it.", doc.Badge("total", "good")))
    else:
        blocks.append(doc.prose("Mark it `@total`, and a type may call it.", doc.Badge("could be total", "good")))
    mutual = any(call.caller != call.callee for call in totality.calls)
    blocks += [_call(call, mutual) for call in totality.calls] or [doc.note("It makes no recursive call.")]
    return doc.Card("Totality", doc.code(totality.signature), blocks, "error" if totality.obstacles else "good")


def _call(call: RecursiveCall, mutual: bool) -> doc.Block:
    caller = [doc.Code(call.caller), doc.Quiet("calls")] if mutual else [doc.Quiet("calls")]
    label = doc.line(*caller, doc.Code(call.text, "keyword"), doc.Quiet(f"line {call.span.line}" if call.span else ""))
    rows = [[doc.code(each.parameter), doc.code(each.argument), _relation(each)] for each in call.arguments]
    return doc.Tree(label, [doc.Table(["parameter", "argument", "size"], rows)] if rows else [])


def _relation(descent: Descent) -> doc.Line:
    match descent.relation:
        case "smaller":
            return doc.line(doc.Badge("smaller", "good"), "than", doc.Code(descent.of))
        case "same":
            return doc.line(doc.Badge("same"), "as", doc.Code(descent.of))
        case "unknown":
            return doc.line(doc.Badge("unknown", "warning"))
