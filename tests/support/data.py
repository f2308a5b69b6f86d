"""Public test data, which is kept outside the repository."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def public(name):
    """Return the path of a public data file, or skip the test if the file is absent."""
    path = Path(os.environ.get("HYGM_TEST_DATA", ROOT.parent / "shared" / "data")) / name
    if not path.exists():
        pytest.skip(f"the public file {name} is absent; set HYGM_TEST_DATA to the folder that holds it")
    return path
