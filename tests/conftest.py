from hypothesis import HealthCheck, settings
from support.without_pango import pytest_runtest_makereport, pytest_runtest_protocol  # noqa: F401

# Seeded and quick, and never failed by a slow machine.
settings.register_profile(
    "handprop", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("handprop")
