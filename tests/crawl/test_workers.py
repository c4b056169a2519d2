import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from demo.commands import WEBCRAWL, crawl_command, environment, read_feed, run
from demo.sites.plain import Faulty, PlainSite
from demo.sites.web import TopicWeb
from webcrawl.command.schedule import Node
from webcrawl.inputs.shards import Shard

ROOT, BIN = Path(__file__).parents[2], Path(sys.executable).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def listening(command, port, folder):
    folder.mkdir(exist_ok=True)
    with subprocess.Popen(
        command, cwd=folder, env=environment(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            assert process.poll() is None
            yield f"127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.fixture
def queue(redis_server, tmp_path):
    port = free_port()
    with listening([redis_server, "--port", str(port), "--bind", "127.0.0.1", "--save", ""], port, tmp_path) as address:
        yield f"redis://{address}"


@pytest.fixture
def nodes(tmp_path):
    """Two Scrapyd nodes, to which a copy of the project is deployed."""
    project = shutil.copytree(
        ROOT, tmp_path / "project", ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "*.egg-info")
    )
    with ExitStack() as stack:
        urls = []
        for name in ("one", "two"):
            port, folder = free_port(), tmp_path / name
            folder.mkdir()
            (folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.2\n")
            urls.append(f"http://{stack.enter_context(listening([BIN / 'scrapyd', '--pidfile='], port, folder))}/")
            with (project / "scrapy.cfg").open("a") as file:
                file.write(f"\n[deploy:{name}]\nurl = {urls[-1]}\n")
            subprocess.run(
                [BIN / "scrapyd-deploy", name], cwd=project, env=environment(), check=True, capture_output=True
            )
        yield urls


def spread_web(served, size, fault=lambda request: None):
    """A web on three hosts of each of two workers, and those hosts."""
    web, hosts = TopicWeb(size), {1: [], 2: []}
    while min(map(len, hosts.values())) < 3:
        server = served(Faulty(web, fault))
        hosts[Shard(1, 2).owner(server.url)].append(server)
    servers = [server for pair in zip(hosts[1][:3], hosts[2][:3], strict=True) for server in pair]
    web.host_for = tuple(server.url for server in servers)
    return web, servers


def test_a_new_worker_moves_only_the_hosts_that_it_takes():
    urls = [f"http://site{n}.example/" for n in range(900)]
    moved = Counter(Shard(1, 9).owner(url) for url in urls if Shard(1, 8).owner(url) != Shard(1, 9).owner(url))
    assert (list(moved), 70 < moved[9] < 130) == ([9], True)


def test_each_site_falls_to_one_shard_and_the_other_exits_well(served, tmp_path):
    url = f"{served(PlainSite()).url}/list"
    outcomes = [run(crawl_command(url=url, shard=f"{n}/2", types="record"), tmp_path / f"{n}.jsonl") for n in (1, 2)]
    assert len(list(tmp_path.glob("*.jsonl"))) == 2
    assert sorted((outcome.exit, len(outcome.of("record"))) for outcome in outcomes) == [(0, 0), (0, 47)]


def test_two_workers_harvest_as_well_as_one(served, queue, tmp_path):
    web, servers = spread_web(served, 1800)
    arguments = {"urls": " ".join(web.bookmarks("", "music")), "max_pages": 200, "types": "page"}
    commands = [
        [
            *crawl_command("focus", shard=f"{n}/2", queue=queue, state=tmp_path / f"s{n}", **arguments),
            "-o",
            tmp_path / f"{n}.jsonl",
        ]
        for n in (1, 2)
    ]
    workers = [subprocess.Popen(command, env=environment()) for command in commands]
    assert [worker.wait(200) for worker in workers] == [0, 0]
    pages = [item["url"] for n in (1, 2) for item in read_feed(tmp_path / f"{n}.jsonl") if item["type"] == "page"]
    asked = [
        server.url + request.target
        for server in servers
        for request in server.requests
        if request.path != "/robots.txt"
    ]
    assert (sorted(asked), len(set(asked)), 200 <= len(pages) < 260) == (sorted(pages), len(pages), True)
    alone = [page["url"] for page in run(crawl_command("focus", **arguments)).of("page")]
    together, single = (sum(web.topic_of(url) == "music" for url in urls) / len(urls) for urls in (pages, alone))
    assert together > 0.9 * single


def test_shards_on_scrapyd_nodes_survive_a_kill(served, queue, nodes, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    count = Counter()

    def kill_the_second(request):
        count[Shard(1, 2).owner(f"http://{request.headers['host']}/")] += 1
        if count[2] > 25 and not count["killed"]:
            count["killed"] += 1
            os.kill(Node(nodes[1]).ask("listjobs.json")["running"][0]["pid"], signal.SIGKILL)

    web, servers = spread_web(served, 150, kill_the_second)
    web.has_calendar = False
    crawl = crawl_command(
        "focus", urls=" ".join(web.bookmarks("", "music")), queue=queue, state=tmp_path / "state-{shard}", types="page"
    )
    command = [
        *WEBCRAWL,
        "schedule",
        *crawl[len(WEBCRAWL) + 1 :],
        "--node",
        nodes[0],
        "--node",
        nodes[1],
        "-o",
        str(tmp_path / "{shard}.jsonl"),
    ]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True) as first:
        assert "exit 1: it was killed, or could not start; go on with --only 2" in first.stdout.readline()
        again = run([*command, "--only", "2"], text=True)
        assert (again.exit, "shard 2/2" in again.stdout, "exit 0: pages:" in first.stdout.read()) == (0, True, True)
    pages = [item["url"] for n in (1, 2) for item in read_feed(tmp_path / f"{n}.jsonl") if item["type"] == "page"]
    assert sorted(pages) == sorted(map(web.address, range(150)))
    found = run([*WEBCRAWL, "search", str(tmp_path / "1.jsonl"), str(tmp_path / "2.jsonl"), "--query", "violin"]).items
    assert {Shard(1, 2).owner(result["url"]) for result in found} == {1, 2}
    assert sum(request.path.startswith("/p/") for server in servers for request in server.requests) < 180
