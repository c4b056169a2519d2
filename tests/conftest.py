import os
import shutil
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import settings

from demo.commands import crawl_command, run
from demo.server import serve
from demo.sites.portal import install_libraries

FIRST_NIGHT = datetime(2026, 7, 1, 2, tzinfo=UTC)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


def program(name):
    """Its path. Without it a test is skipped, or fails in CI."""
    return shutil.which(name) or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


@pytest.fixture
def chromium():
    return program("chromium")


@pytest.fixture
def vue():
    program("npm")
    install_libraries()


@pytest.fixture
def redis_server():
    return program("redis-server")


@pytest.fixture
def served():
    """Serve a site until the test ends."""
    with ExitStack() as servers:
        yield lambda site: servers.enter_context(serve(site))


@pytest.fixture
def nights(served, tmp_path):
    """For a site, a function that crawls it with one state at some hour, and keeps that run's requests."""

    def watch(site, start="/list", spider="lists"):
        server = served(site)

        def night(hour=0, **arguments):
            server.requests.clear()
            clock = {"WEBCRAWL_NOW": (FIRST_NIGHT + timedelta(hours=hour)).isoformat()}
            return run(crawl_command(spider, clock, url=night.url, state=tmp_path / "state", **arguments))

        night.url, night.requests = server.url + start, server.requests
        return night

    return watch
