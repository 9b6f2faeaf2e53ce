"""How long the property tests search.

By default they try the same few examples every time. `make soak` tries many more, and new ones on each run.
"""

import os

from hypothesis import HealthCheck, settings

pytest_plugins = ["recheck.plugin"]

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=1000, derandomize=False)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
