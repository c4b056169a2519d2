"""Whether a page with rows is the site's list, or another page that stands in its place, as its home page may."""

import re
from dataclasses import asdict, dataclass, field

from webcrawl.dom.content import title_of
from webcrawl.fetch import Fetch
from webcrawl.jsonlists import json_of
from webcrawl.text.normalize import fold
from webcrawl.text.scoring import weighted_sum
from webcrawl.tracking.lists import ListPage
from webcrawl.tracking.visit import Visit
from webcrawl.urls import link_shape, without_tokens

WEIGHTS = {
    "led_home": 3.0,  # a redirect ends at a home page, with no pager
    "led_elsewhere": 1.0,  # a redirect ends where it did not use to
    "unknown_rows": 1.0,
    "other_title": 1.0,
    "other_links": 1.0,
    "lost_pager": 1.0,
    "teasers": 1.0,  # fewer rows than the list's first page had, and no pager
    "paged_in_place": -2.0,  # as after a redesign
    "familiar": -3.0,  # the same title over known rows
}
_ENOUGH = 3.0
_MAX_SHAPES = 10
_HOME = re.compile(
    r"https?://[^/]+/(?:[a-z]{2}(?:-[a-z]{2})?/)?(?:(?:index|default|home|main)(?:\.\w+)?/?)?", re.IGNORECASE
)
_NOT_LETTERS = re.compile(r"[\W\d_]+")


@dataclass
class Looks:
    """What a list's page is like. `start` is the request that it was the first page of."""

    start: str = ""
    address: str = ""
    title: str = ""
    links: list[str] = field(default_factory=list)
    rows: int = 0
    paged: bool = False


def stand_in(visit: Visit, found: ListPage, asked: Fetch, *, is_first: bool) -> str | None:
    """What the page is instead, if it is not the list. The looks of a true first page are remembered."""
    if json_of(visit.page) is not None:
        return None
    memory, now = visit.site.memory, _looks_of(visit, found)
    usual = Looks(**memory.looks) if memory.looks.get("start") == now.start else None
    features = _features(now, usual, found, asked, is_first=is_first)
    if weighted_sum(WEIGHTS, features) >= _ENOUGH:
        what = "the home page" if features["led_home"] else f"another page ('{title_of(visit.page) or 'no title'}')"
        return f"leads to {what}, and not to the list"
    if is_first and found.rows:
        memory.looks = asdict(now)
    return None


def _looks_of(visit: Visit, found: ListPage) -> Looks:
    page, links = visit.page, {link_shape(seen.row.link) for seen in found.rows if seen.row.link}
    title = _NOT_LETTERS.sub("", fold(title_of(page) or ""))
    shown = (title, sorted(links)[:_MAX_SHAPES], len(found.rows), bool(found.pager.next or found.pager.stuck))
    return Looks(visit.site.start.key, without_tokens(page.url), *shown)


def _features(now: Looks, usual: Looks | None, found: ListPage, asked: Fetch, *, is_first: bool) -> dict[str, float]:
    is_led = now.address != without_tokens(asked.url)
    led_home = is_led and not now.paged and _is_home(now.address) and not _is_home(without_tokens(asked.url))
    features = dict.fromkeys(WEIGHTS, 0.0) | {"led_home": led_home}
    if usual and found.rows:
        led_elsewhere = is_led and now.address != usual.address
        features |= {"led_elsewhere": led_elsewhere, "paged_in_place": now.paged and not led_elsewhere}
        features |= _differences(now, usual, found, is_first=is_first)
    return features


def _differences(now: Looks, usual: Looks, found: ListPage, *, is_first: bool) -> dict[str, float]:
    has_known_rows = any(seen.last_run for seen in found.rows)
    is_same_title = now.title == usual.title or (not is_first and usual.title in now.title)
    lost_pager = is_first and usual.paged and not now.paged
    return {
        "unknown_rows": not has_known_rows,
        "other_title": not is_same_title,
        "other_links": bool(usual.links) and set(usual.links).isdisjoint(now.links),
        "lost_pager": lost_pager,
        "teasers": lost_pager and has_known_rows and now.rows < usual.rows,
        "familiar": has_known_rows and is_same_title,
    }


def _is_home(url: str) -> bool:
    return bool(_HOME.fullmatch(url))
