from contextlib import ExitStack

import pytest
from hypothesis import settings

from demo.server import serve

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture
def served():
    """Serve a site until the test ends."""
    with ExitStack() as servers:
        yield lambda site: servers.enter_context(serve(site))
