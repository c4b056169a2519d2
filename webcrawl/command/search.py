"""`webcrawl search`: the pages of feeds that best answer a query, by topic."""

import argparse
import sys
from itertools import groupby

from webcrawl.errors import Exit, InputError
from webcrawl.feeds.reading import FeedReader, Fields
from webcrawl.focus.search import cosines_to, snippet_of
from webcrawl.items import to_line
from webcrawl.text.normalize import fold


def run(options: argparse.Namespace) -> Exit:
    if not any(map(str.isalnum, options.query)) or options.limit < 1:
        raise InputError("give some words as --query, and a --limit above 0")
    feeds = FeedReader(options.feeds)
    items = _searchable(feeds.latest("page", "article", "post"))
    results = _results(items if options.topic is None else _on_topic(items, options.topic), options.query)
    results = sorted(results, key=lambda result: (-(result[options.order] or 0), -result["cosine"]))[: options.limit]
    if not results:
        print(f"webcrawl: no page has any word of '{options.query}'; words such as 'the' do not count", file=sys.stderr)
    for result in results:
        result["snippet"] = snippet_of(result.pop("text"), options.query)
    if sys.stdout.isatty():
        _show(results)
    else:
        sys.stdout.buffer.writelines(map(to_line, results))
    return Exit.ATTENTION if feeds.bad_lines else Exit.OK


def _searchable(items: list[Fields]) -> list[Fields]:
    """A story is searched as its page, if that has its text."""
    pages = {item["url"] for item in items if item["type"] == "page" and item["text"]}
    return [item for item in items if item["text"] and (item["type"] == "page" or item["url"] not in pages)]


def _on_topic(items: list[Fields], topic: str) -> list[Fields]:
    chosen = [item for item in items if f"/{fold(topic)}/" in f"/{fold(item['topic'] or '')}/"]
    if not chosen:
        topics = ", ".join(sorted({item["topic"] for item in items if item["topic"]})) or "none"
        raise InputError(f"no page has the topic '{topic}'; the feeds' topics are: {topics}")
    return chosen


def _results(items: list[Fields], query: str) -> list[Fields]:
    found = cosines_to(query, [f"{item.get('title') or ''} {item['text']}" for item in items])
    names = ("url", "title", "topic", "confidence", "authority", "text")
    return [
        {name: items[place].get(name) for name in names} | {"cosine": round(cosine, 4)}
        for place, cosine in found.items()
    ]


def _show(results: list[Fields]) -> None:
    topics = [result["topic"] for result in results]
    for topic, own in groupby(
        sorted(results, key=lambda result: topics.index(result["topic"])), lambda result: result["topic"]
    ):
        lines = [f"== {topic or 'no topic'}"]
        for result in own:
            lines += [
                f"{result['cosine']:.2f}  {result['title'] or ''}",
                f"      {result['url']}",
                f"      {result['snippet']}",
            ]
        print("\n".join("".join(filter(str.isprintable, line)) for line in lines))
