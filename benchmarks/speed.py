"""The table of speeds: CPU time a page, ours and a peer's, in one run.

DATA has a folder for each kind of work (lists, posts, tables, articles, subjects, focus, sets, fill) with WARC files.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import crawls, extraction, filling, sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", help="only these rows")
    options = parser.parse_args()
    data = options.data.resolve()

    def warcs(name: str) -> list[Path]:
        return sorted((data / name).glob("*.warc.gz"))

    rows: dict[str, Callable[[Path], None]] = {
        "crawls": lambda folder: crawls.linked_pages(data / "focus", folder),
        "notices": lambda folder: crawls.notices(folder, warcs("tables") + warcs("subjects")),
        "small": lambda folder: crawls.notices(folder, []),
        "lists": lambda _: extraction.compare("lists", warcs("lists")),
        "posts": lambda _: extraction.compare("posts", warcs("posts")),
        "tables": lambda _: extraction.compare("tables", warcs("tables")),
        "articles": lambda _: extraction.compare("articles", warcs("articles")),
        "stories": lambda _: extraction.known_stories(warcs("articles")),
        "wrapper": lambda _: extraction.known_wrapper(warcs("lists")),
        "cores": lambda _: extraction.on_all_cores(warcs("lists")),
        "sets": lambda _: sets.against_walk(data / "sets"),
        "fill": lambda folder: filling.against_autoscraper(data / "fill", folder),
    }
    print("| Work | Ours | Against | Theirs | Times | Aim |\n|---|---|---|---|---|---|")
    for name in options.rows or rows:
        with TemporaryDirectory() as folder:
            rows[name](Path(folder))


if __name__ == "__main__":
    main()
