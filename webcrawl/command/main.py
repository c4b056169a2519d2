"""The command line. Each command is imported only when it runs, so that start-up stays short."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

from webcrawl import __version__
from webcrawl.errors import RunError

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_INTERRUPTED = 130
_GC_THRESHOLD = 20_000  # a page makes many thousands of short-lived objects, and few cycles


class _StoreOnce(argparse.Action):
    """Of an option that is given twice, argparse would keep only the last."""

    def __call__(self, parser: argparse.ArgumentParser, options: argparse.Namespace, value: Any, *_: Any) -> None:
        given = vars(options).setdefault("given", set())
        if self.dest in given:
            raise argparse.ArgumentError(self, "it is given twice; keep one")
        given.add(self.dest)
        setattr(options, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _StoreOnce)


def main() -> None:
    gc.set_threshold(_GC_THRESHOLD)
    if sys.argv[1:2] == ["crawl"]:
        _crawl(sys.argv[1:])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal's encoding may lack a page's characters
    options = _parser().parse_args()
    try:
        command = import_module(f"webcrawl.command.{options.command}")
        gc.freeze()  # what is loaded stays to the end, so no collection need go through it
        sys.exit(command.run(options))
    except RunError as error:
        print(f"webcrawl: {error}", file=sys.stderr)
        sys.exit(error.exit)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _crawl(arguments: list[str]) -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "webcrawl.settings"
    from scrapy.cmdline import execute

    execute(["webcrawl", *arguments])


def _parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _Parser(
        prog="webcrawl", description="Web pages to clean JSON lines, with no selectors."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("crawl", help="crawl sites, as in: webcrawl crawl lists -a url=URL -o feed.jsonl")

    _add_page_commands(commands)
    _add_feed_commands(commands)
    _add_crawl_commands(commands)
    return parser


def _add_page_commands(commands: Commands) -> None:
    extract = commands.add_parser("extract", help="run the same stages on saved pages")
    _add_inputs(extract)
    extract.add_argument(
        "--as",
        dest="kind",
        choices=["list", "board", "thread", "article", "detail"],
        help="the kind of every page (default: detect)",
    )
    extract.add_argument("--types", help="the item types to write, separated by commas")
    extract.add_argument("--since", metavar="DAY", help="leave out rows dated before this day")
    _add_selectors(extract)
    _add_seeds(extract)
    extract.add_argument(
        "--known", metavar="FILE", help="a spreadsheet of a few entities, whose columns are to be filled"
    )
    extract.add_argument("--rules", help="constraints between its columns, as 'price>=deposit; area>0'")
    _add_output(extract)

    tables = commands.add_parser("tables", help="show or save the data tables of pages")
    _add_inputs(tables)
    tables.add_argument("--find", metavar="KEYWORD", help="only where this stands, in any case or width")
    tables.add_argument("--take", choices=["row", "column", "table"], help="what to take around it (default: row)")
    _add_output(tables)

    inspect = commands.add_parser("inspect", help="show a page's kind, its candidate lists and its pager")
    _add_inputs(inspect)
    _add_selectors(inspect)


def _add_feed_commands(commands: Commands) -> None:
    search = _on_feeds(commands, "search", "find the pages of feeds that answer a query")
    search.add_argument("--query", required=True, metavar="TEXT")
    search.add_argument("--topic", help="only pages of this topic and of those under it")
    search.add_argument("--order", choices=["cosine", "confidence", "authority"], default="cosine")
    search.add_argument("--limit", type=int, default=20, help="how many results (default: 20)")

    for name, does, endings in (
        ("export", "write the last form of the feeds' items as a spreadsheet", ".xlsx or .csv"),
        ("report", "write one HTML page that shows what the feeds hold", ".html"),
    ):
        _on_feeds(commands, name, does).add_argument(
            "-O", dest="output", type=Path, required=True, metavar="FILE", help=endings
        )


def _add_crawl_commands(commands: Commands) -> None:
    expand = commands.add_parser("expand", help="try new seeds on the lists that a state folder has gathered")
    expand.add_argument("state", type=Path, metavar="FOLDER")
    _add_seeds(expand)
    _add_output(expand)

    schedule = commands.add_parser("schedule", help="run a crawl's shards on Scrapyd nodes, and wait for them")
    schedule.add_argument("spider")
    schedule.add_argument("--node", action="append", required=True, metavar="URL", help="one for each shard, in order")
    schedule.add_argument("-a", dest="arguments", action="append", default=[], metavar="NAME=VALUE")
    schedule.add_argument("-s", dest="settings", action="append", default=[], metavar="NAME=VALUE")
    schedule.add_argument("-o", dest="feed", required=True, help="a .jsonl file on the node; {shard} is its number")
    schedule.add_argument("--only", type=int, metavar="K", help="start only this shard, as after a kill")

    state = commands.add_parser("state", help="show what a state folder knows, or make it forget a site")
    state.add_argument("folder", type=Path, metavar="FOLDER")
    state.add_argument("--forget", metavar="SITE", help="a start URL or name: the next run delivers all of it again")


def _on_feeds(commands: Commands, name: str, does: str) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=does)
    command.add_argument("feeds", nargs="+", type=Path, metavar="FEED")
    return command


def _add_inputs(command: argparse.ArgumentParser) -> None:
    command.add_argument("inputs", nargs="+", metavar="INPUT", help="a saved page, a folder, an archive or a URL")
    command.add_argument("--url", help="where the files were saved from, so that their links can be made absolute")


def _add_selectors(command: argparse.ArgumentParser) -> None:
    command.add_argument("--rows", metavar="SELECTOR", help="CSS or XPath for the rows, or a path such as data.list")
    command.add_argument("--next", metavar="SELECTOR", help="CSS or XPath for the link to the next page")


def _add_seeds(command: argparse.ArgumentParser) -> None:
    command.add_argument("--expand", metavar="NAMES", help="the seeds of one set, separated by commas")
    command.add_argument("--expand-file", metavar="FILE", help="a spreadsheet with a set a column, named by its header")
    command.add_argument("--expansion", metavar="METHOD", help="voting (default), or the paper's, as dynamic-jaccard")


def _add_output(command: argparse.ArgumentParser) -> None:
    output = command.add_mutually_exclusive_group()
    output.add_argument("-o", dest="append", metavar="FILE", help="append to FILE (.jsonl or .csv)")
    output.add_argument("-O", dest="overwrite", metavar="FILE", help="overwrite FILE (default: standard output)")
