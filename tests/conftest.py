import os

import pytest

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [
    "tests.support.hosts",
    "tests.support.llm",
    "tests.support.models",
    "tests.support.scripted",
    "tests.support.servers",
]

_FOR_TESTS = ("HYGM_TEST_", "HYGM_CACHE_DIR")


def pytest_configure():
    """A developer's own settings must not point a test at their database."""
    for name in [name for name in os.environ if name.startswith("HYGM_") and not name.startswith(_FOR_TESTS)]:
        del os.environ[name]
    # The tests start hundreds of processes, and each would otherwise compile our modules again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
