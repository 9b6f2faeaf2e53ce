"""Whatever a program does with its owners, each step of its trace draws the boxes that exist, and no others."""

import gc
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st
from owner_programs import cells

from pellucid.diagnostics import Failure
from pellucid.explain.heap import moments, snapshots
from pellucid.explain.tracing import Tracer
from pellucid.reports.heap import Pointer
from pellucid.reports.trace import Dropped
from pellucid.source import Source, Span
from programs import Cells


class Auditor(Tracer):
    """Notes the heap's own count of its boxes at each step."""

    def __init__(self, session, code):
        super().__init__(session, snapshots.Numbering(), code)
        self.heap, self.counts = session.program.heap, []

    def _record(self, *arguments, **options):
        super()._record(*arguments, **options)
        self.counts.append(self.heap.boxes)


@pytest.fixture(scope="module", autouse=True)
def older_objects_out_of_sight():
    """Starting a trace looks at every object, and earlier tests leave millions."""
    gc.collect()
    gc.freeze()
    yield
    gc.unfreeze()


@settings(max_examples=settings().max_examples // 3)
@given(st.randoms(use_true_random=True))
def test_every_step_draws_the_boxes_that_exist(random):
    gc.collect()
    declarations, *statements = cells(random)
    note("\n".join([declarations, *statements]))
    session, code = Cells(declarations).session, Source("traced", "\n".join(statements))
    auditor = Auditor(session, Span(code, 0, len(code.text)))
    roomy = dict.fromkeys(["MOST_NAMES", "MOST_OBJECTS", "MOST_SLOTS", "_MOST_SLOTS_IN_ALL"], 10_000)
    with patch.multiple(snapshots, **roomy), patch.object(moments, "MOST_NAMES", 10_000):
        with suppress(Failure), auditor.attached():
            session.execute(code)
        trace = auditor.recorded()

    gone = set()
    for step, count in [*zip(trace.steps, auditor.counts, strict=False), (trace.end, auditor.heap.boxes)]:
        objects = {each.number: each for each in step.heap.objects}
        boxes = {number for number, each in objects.items() if each.kind in ("box", "callable")}
        # The heap tells of a drop just before it counts it.
        if isinstance(step.event, Dropped) and step.event.value.number in boxes:
            assert step.event.value.number not in gone
            gone.add(step.event.value.number)
            count -= 1
        assert {number for number in boxes if objects[number].dropped} == boxes & gone
        assert len(boxes - gone) == count
        for name in step.heap.names:
            if isinstance(name.content, Pointer):
                assert objects[name.content.target].dropped == (name.state == "dropped")
