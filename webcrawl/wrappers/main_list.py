"""Which is a page's main list: its heaviest, unless a lighter or an empty one stands in the list's place."""

from collections.abc import Iterator
from itertools import filterfalse

from webcrawl.dom.outline import Outline, outline_of
from webcrawl.page import Page, view
from webcrawl.wrappers.candidates import (
    MAX_SHORT_LIST,
    Candidate,
    candidate_of,
    has_date,
    place_features,
    rank_regions,
    row_features,
)
from webcrawl.wrappers.regions import ROW_TAGS, Region, find_regions, lone_row
from webcrawl.wrappers.signposts import TITLE_SIZE, signposts_of
from webcrawl.wrappers.standing import ABSURD, ALONE, CREDIBLE, LEAD, SECURE, standing_of_rows, standing_of_vacancy
from webcrawl.wrappers.vacancies import find_vacancies

_MAX_LONE_PIECES = 12
_HALF = 0.5


@view
def main_list(page: Page) -> Candidate | None:
    heaviest = next((candidate for candidate in rank_regions(page) if candidate.is_list), None)
    if heaviest is None:
        return _best_challenger(page, None, ALONE)
    standing = standing_of_rows(page, heaviest.region, heaviest.features)
    if _is_lone_block(heaviest.region):
        return _best_challenger(page, None, standing - LEAD) or heaviest
    return heaviest if standing >= SECURE else _challenged(page, heaviest, standing)


def _challenged(page: Page, heaviest: Candidate, standing: float) -> Candidate | None:
    """The list that stands clearly higher than the heaviest, or None if a vacancy does; else the heaviest."""
    needed = max(CREDIBLE, standing + LEAD)
    vacant = max(_vacancy_standings(page, heaviest.region), default=0.0)
    if lighter := _best_challenger(page, heaviest, max(needed, vacant - LEAD)):
        return lighter
    is_only_menu = heaviest.is_bare and standing < ABSURD
    return None if is_only_menu or vacant >= needed else heaviest


def _best_challenger(page: Page, heaviest: Candidate | None, needed: float) -> Candidate | None:
    """The lighter list that stands highest, if that is as high as `needed`."""
    challengers, rival = _short_lists(page), heaviest.region if heaviest else None
    if heaviest:
        challengers = [one for one in challengers if not _wraps(one.region, heaviest)]
        challengers += [one for one in rank_regions(page) if _is_long_list_beside(one, heaviest.region)]
    standings = [(standing_of_rows(page, one.region, one.features, rival), one) for one in challengers]
    standing, best = max(standings, key=lambda pair: pair[0], default=(0.0, None))
    return best if standing >= needed else None


def _wraps(region: Region, heaviest: Candidate) -> bool:
    """Whether the region is only the blocks around rows that are whole, as against the row around some cells."""
    inner = heaviest.region
    are_whole = heaviest.has_dates_or_prices or inner.rows[0].element.tag in ROW_TAGS
    return are_whole and region.start <= inner.start and inner.end <= region.end


def _is_long_list_beside(candidate: Candidate, other: Region) -> bool:
    region = candidate.region
    is_apart = region.end <= other.start or other.end <= region.start
    return is_apart and len(region.rows) > MAX_SHORT_LIST and candidate.has_dates_or_prices and candidate.is_list


def _short_lists(page: Page) -> list[Candidate]:
    candidates = (candidate_of(one, place_features(one.outline, one.containers[0])) for one in _short_regions(page))
    short = [one for one in candidates if one.is_short_list]
    return [one for one in short if not any(_has_more_rows(other, one) for other in short)]


def _short_regions(page: Page) -> list[Region]:
    """Those that are no part of a long one."""
    regions = [*filterfalse(_is_lone_block, find_regions(page)), *_lone_rows(outline_of(page))]
    long = [region for region in regions if len(region.rows) > MAX_SHORT_LIST and not _is_layout(region)]
    short = (region for region in regions if len(region.rows) <= MAX_SHORT_LIST)
    return [region for region in short if not any(_holds(other, region) for other in long)]


def _is_layout(region: Region) -> bool:
    """The blocks of a page may be alike enough to pass for rows, but few of them have a date."""
    has = row_features(region)
    is_block = region.rows[0].element.tag not in ROW_TAGS
    return bool(has["bulky"]) or (is_block and max(has["dated"], has["priced"]) <= _HALF)


def _is_lone_block(region: Region) -> bool:
    """It may be a row, or as well the container in which a fuller page has its rows."""
    return len(region.rows) == 1 and region.rows[0].element.tag not in ROW_TAGS


def _holds(outer: Region, inner: Region) -> bool:
    return any(row.start <= inner.start < row.end for row in outer.rows)


def _has_more_rows(outer: Candidate, inner: Candidate) -> bool:
    is_longer = len(outer.region.rows) > len(inner.region.rows)
    return is_longer and outer.features["dated"] >= inner.features["dated"] and _holds(outer.region, inner.region)


def _lone_rows(outline: Outline) -> Iterator[Region]:
    """The least elements that hold a title's link and a date. Families come innermost first."""
    taken = 0
    for node, _ in outline.families:
        is_small = node.start >= taken and node.end - node.start <= _MAX_LONE_PIECES
        is_titled = is_small and outline.linked_size(node.start, node.end) >= TITLE_SIZE
        if (
            is_titled
            and node.element.getparent() is not None
            and any(map(has_date, outline.texts[node.start : node.end]))
        ):
            taken = node.end
            yield lone_row(outline, node)


def _vacancy_standings(page: Page, heaviest: Region) -> Iterator[float]:
    """Of each place outside the heaviest list and the margins where the page's own list may be missing."""
    signposts = signposts_of(page)
    for element, kind in find_vacancies(page):
        place, has = signposts.place_of(element), place_features(heaviest.outline, element)
        width = sum(bool(str(text).strip()) for text in element.itertext())
        is_inside = heaviest.start - width < place < heaviest.end
        if not (is_inside or has["in_aside"] or has["in_navigation"] or has["hidden"]):
            yield standing_of_vacancy(page, place, kind, width, has["in_main"])
