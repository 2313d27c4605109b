"""Fixtures that all the Python tests share."""

import pytest

from support import harness


@pytest.fixture(params=harness.BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def corpus():
    """The folder of public test files, which are not part of the project."""
    if not harness.CORPUS.is_dir():
        pytest.skip(f"no corpus at {harness.CORPUS}")
    return harness.CORPUS
