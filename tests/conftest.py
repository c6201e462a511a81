"""Settings for all tests. The fixtures that they share are in `support/`, a module a job."""

import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# No test may reach the developer's own collection.
os.environ.pop("VIDMINE_DATABASE_URL", None)
os.environ["VIDMINE_HOME"] = os.devnull

pytest_plugins = ["tests.support.databases", "tests.support.command", "tests.support.sample"]
