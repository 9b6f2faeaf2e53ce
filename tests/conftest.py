"""How long the property tests search.

By default they try the same few examples every time. `make soak` tries many more, and new ones on each run.
It stores an example that fails, and the next soak starts with that one.
"""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.database import DirectoryBasedExampleDatabase

from pellucid.host.delivery import Interrupts
from pellucid_kernel.settings import collect_garbage_rarely

collect_garbage_rarely()

pytest_plugins = ["recheck.plugin"]

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "long",
    settings.get_profile("quick"),
    max_examples=1000,
    derandomize=False,
    database=DirectoryBasedExampleDatabase(".hypothesis/examples"),
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session", autouse=True)
def no_interrupt_is_lost():
    """As in the kernel. A test's endless loop would outlive an interrupt that landed in a finalizer."""
    reporting, rescue = sys.unraisablehook, Interrupts().rescue
    sys.unraisablehook = lambda lost: (rescue if lost.exc_type is KeyboardInterrupt else reporting)(lost)
    yield
    sys.unraisablehook = reporting
