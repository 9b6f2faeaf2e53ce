"""What an edit did to the rest of the session."""

from pellucid.reports import Notice
from pellucid_kernel.views import document as doc


def notice_view(notice: Notice) -> doc.Block:
    groups = [
        (doc.Badge("checked again"), notice.checked_again, ""),
        (doc.Badge("restored", "good"), notice.restored, ""),
        (doc.Badge("withdrawn"), notice.withdrawn, ""),
        (doc.Badge("set aside", "warning"), notice.set_aside, " (until the types fit again)"),
        (doc.Badge("stale", "warning"), notice.stale, " (until bound again)"),
    ]
    return doc.Stack(
        [doc.Line([badge, " ", *doc.series(names).parts, doc.Quiet(until)]) for badge, names, until in groups if names]
    )
