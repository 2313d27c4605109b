import pytest

from document.documents import driven


@pytest.fixture
def document():
    with driven() as opened:
        yield opened
