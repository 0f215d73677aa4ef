import pytest
from api_client import Site
from harness import START, Pacer


@pytest.fixture
def bare(tmp_path):
    """The binary, with no store yet."""
    pacer = Pacer(tmp_path)
    yield pacer
    for process in pacer.processes:
        process.kill()


@pytest.fixture
def pacer(bare):
    """The binary, on a sandbox whose clock stands at START."""
    bare("init", "--sandbox", "--now", START)
    return bare


@pytest.fixture
def site(pacer):
    """The daemon, with its API."""
    return Site(pacer)
