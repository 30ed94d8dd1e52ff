import pytest
from hypothesis import HealthCheck, settings

from dm_viz.lesson import catalog

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=30,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The checks of one lesson go to one core, since they share its solved runs."""
    for item in items:
        name = item.callspec.params.get("name") if hasattr(item, "callspec") else None
        if isinstance(name, str) and name in catalog.names():
            item.add_marker(pytest.mark.xdist_group(name))
