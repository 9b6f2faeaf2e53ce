"""When an interrupt lands, and when it waits."""

import pytest

from pellucid.host.delivery import Interrupts


def test_an_interrupt_during_a_send_lands_after_it():
    interrupts, steps = Interrupts(), []

    def send():
        interrupts.handle()
        steps.append("sent")

    def cell():
        interrupts.deferring(send)
        steps.append("went on")

    with pytest.raises(KeyboardInterrupt):
        interrupts.allowing(cell)
    assert steps == ["sent"]


def test_an_interrupt_just_before_a_cell_stops_it_unless_it_was_for_the_last_one():
    interrupts = Interrupts()
    interrupts.handle()
    with pytest.raises(KeyboardInterrupt):
        interrupts.allowing(lambda: "ran")
    interrupts.handle()
    interrupts.forget()
    assert interrupts.allowing(lambda: "ran") == "ran"
