"""The part of the `lists` spider that goes from a page's rows to their detail pages."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, time

from webcrawl.crawl.checks import check_placeholders
from webcrawl.fetch import Fetch
from webcrawl.jsonlists import detail_fetch
from webcrawl.page import Kind
from webcrawl.state.frontier import Task
from webcrawl.tracking.rows import SeenRow
from webcrawl.tracking.topics import TopicJudge
from webcrawl.tracking.visit import Visit
from webcrawl.urls import without_anchor


def detail_tasks(
    visit: Visit, rows: list[SeenRow], topics: TopicJudge, key: str, *, is_backlog: bool
) -> Iterator[Task]:
    """A task for each row that is new, corrected or has a fresh link. `key` names the list's page, which is none."""
    site = visit.site
    news = [seen for seen in rows if _needs_task(seen, visit)]
    if not (news and check_placeholders(site, news[0].row.fields)):
        return
    own = {key, Fetch(visit.page.url).key, site.start.key}
    for seen in news:
        fetch, source = _detail_of(seen, visit)
        if fetch and fetch.key not in own:
            topic, bonus = topics.judge(seen.row.text)
            task = Task(site.id, Kind.DETAIL, fetch, source, seen.id, visit.run_number + bonus)
            task.again = _is_due(seen, visit)
            task.key = seen.detail if source else None  # the page follows its row, wherever the link points tonight
            task.fetch = replace(fetch, memo=_memo(topic, task.key, seen))
            task.first_seen = _first_seen(visit, seen, is_backlog=is_backlog)
            yield task


def _is_due(seen: SeenRow, visit: Visit) -> bool:
    return seen.corrected or (seen.opens_anew and not visit.site.detail)


def _needs_task(seen: SeenRow, visit: Visit) -> bool:
    has_fresh_link = (seen.perishable or bool(seen.opens)) and not visit.site.detail
    return _is_due(seen, visit) or has_fresh_link or (seen.last_run or 0) < visit.site.memory.known_from


def _memo(topic: str | None, key: str | None, seen: SeenRow) -> dict[str, object]:
    memo = {"topic": topic, "detail": key, "perishable": key and seen.perishable, "scripted": key and bool(seen.opens)}
    return {name: value for name, value in memo.items() if value}


def _detail_of(seen: SeenRow, visit: Visit) -> tuple[Fetch | None, str | None]:
    """The request for a row's detail, and the URL that leads to it; None for that if the user gave the request."""
    if fetch := visit.site.detail and detail_fetch(visit.site.detail, seen.row.fields):
        return fetch, None
    if seen.row.opening and (fetch := seen.row.opening.fetch):
        return replace(fetch, url=without_anchor(fetch.url)), visit.page.url
    return (Fetch(without_anchor(seen.row.link)) if seen.row.link else None), visit.page.url


def _first_seen(visit: Visit, seen: SeenRow, *, is_backlog: bool) -> float | None:
    """When the row appeared: now, unless it is one of a backlog, which only its date can tell."""
    now = visit.page.fetched.timestamp()
    if seen.corrected or not (is_backlog or seen.opens_anew):
        return now
    return min(now, datetime.combine(seen.day, time(), UTC).timestamp()) if seen.day else None
