"""Finding the record of each post: the repeated ones, those nested in them, and an opening post in its own markup."""

from collections.abc import Container, Iterator
from itertools import islice
from math import log
from typing import NamedTuple

from webcrawl.dom.markup import step_of
from webcrawl.dom.menus import is_menu
from webcrawl.dom.outline import Node, Outline, outline_of
from webcrawl.dom.visible import is_hidden
from webcrawl.forums.bodies import Record, find_bodies, names_author
from webcrawl.forums.bylines import name_score
from webcrawl.forums.ontology import could_be_name, has_class, leads_to
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.date_forms import written_dates
from webcrawl.text.normalize import byte_size
from webcrawl.wrappers.cells import Cell
from webcrawl.wrappers.locator import Locator
from webcrawl.wrappers.regions import Region, find_regions

# A region's score is the amount of its text times these factors.
FACTORS = {
    "undated": 0.2,  # plus the share of rows with a date
    "anonymous": 0.3,  # plus the share of rows with an author
    "in_sidebar": 0.2,
}
# How much a row's text looks like a post's.
PROSE = {"long_text": 1.0, "content_class": 0.6, "neither": 0.15}
MIN_BYLINE_SHARE = 0.6  # of rows with a date, or of rows with an author
MIN_PROSE = 0.3
MIN_NAME_SCORE = 1.0

_SAMPLE = 12  # rows of a region
_HEAD, _TAIL = 50, 30  # texts that are read at the two ends of a long row
_MAX_CLIMB, _MAX_REPLY_CLIMB = 8, 3  # levels from an author's name up to the record
_MAX_AUTHORS = 20
# In characters.
_MAX_DATED_LINE = 120
_MAX_BYLINE = 60
# In bytes.
_MAX_ROW_SIZE = 3000  # more text makes a row no likelier to be a post
_MAX_LABEL_SIZE = 12
_MIN_LONE_POST = 80
_MIN_POST_WITH_BYLINE = 200

_Text = tuple[str, int, Element | None]  # with its size, and the link that it lies in


class _Features(NamedTuple):
    """Of one row, or the means over a region's rows."""

    dated: float
    authored: float
    prose: float


def find_records(page: Page) -> list[Record]:
    """The records that have a body, in page order."""
    region = _best_region(page)
    records = _records_of(page, region) if region else []
    records += _nested_replies(page, records) + _lone_posts(page, records)
    if len(records) > 1:
        by_body = {record.body: record for record in records}
        records = [by_body[node] for node in page.tree.iter() if node in by_body]
    _drop_cells_of_replies(records)
    return records


def _best_region(page: Page) -> Region | None:
    best, region = 0.0, None
    for found in find_regions(page):
        for candidate in (found, *_paired(found)):
            if (score := _score(candidate, best)) > best:
                best, region = score, candidate
    return region


def _paired(region: Region) -> Iterator[Region]:
    """Rows of one markup that take turns as a byline and a text."""
    rows, outline = region.rows, region.outline
    bylines = [names_author(outline.texts[row.start]) for row in rows[:6]]
    if len(rows) > 3 and not region.span and all(bylines[::2]) and not any(bylines[1::2]):
        pairs = zip(rows[::2], rows[1::2], strict=False)
        yield Region(outline, [Node(head.element, head.start, text.end) for head, text in pairs], 1)


def _score(region: Region, best: float) -> float:
    """Rows with a date, an author and text of their own, all together. 0 if they cannot beat the `best` so far."""
    rows, outline = region.rows, region.outline
    sizes = (outline.size(row.start, row.end) - outline.linked_size(row.start, row.end) for row in rows)
    amount = sum(log(1 + min(size, _MAX_ROW_SIZE) / 10) ** 2 for size in sizes)
    upper_bound = amount * (FACTORS["undated"] + 1) * (FACTORS["anonymous"] + 1)
    if len(rows) < 2 or upper_bound <= best:
        return 0.0
    dated, authored, prose = _mean_features(region)
    if max(dated, authored) < MIN_BYLINE_SHARE or prose < MIN_PROSE:
        return 0.0
    score = amount * (FACTORS["undated"] + dated) * (FACTORS["anonymous"] + authored) * prose**2
    return score * FACTORS["in_sidebar"] if _is_in_sidebar(rows[0].element) else score


def _is_in_sidebar(element: Element) -> bool:
    above = islice(element.iterancestors(), 3)
    return any(node.tag == "aside" or is_menu(node) for node in above)


def _mean_features(region: Region) -> _Features:
    sample = []
    for row in region.rows[:: -(-len(region.rows) // _SAMPLE)]:
        element, texts = row.element, _texts_of(region.outline, row)
        sample.append((_has_date(element, texts), _has_author(element, texts), _prose(element, texts)))
    return _Features(*(sum(values) / len(sample) for values in zip(*sample, strict=True)))


def _texts_of(outline: Outline, row: Node) -> list[_Text]:
    _, start, end = row
    is_long = end - start >= _HEAD + _TAIL
    places = [*range(start, start + _HEAD), *range(end - _TAIL, end)] if is_long else range(start, end)
    return [(outline.texts[n], outline.sizes[n], outline.anchors[n]) for n in places]


def _has_date(row: Element, texts: list[_Text]) -> bool:
    is_written = any(len(text) < _MAX_DATED_LINE and written_dates(text) for text, _, _ in texts)
    return is_written or row.find(".//time") is not None


def _has_author(row: Element, texts: list[_Text]) -> bool:
    return any(
        names_author(text) if anchor is None else leads_to("author", anchor.get("href")) for text, _, anchor in texts
    ) or any(has_class("author", node) for node in islice(row.iter(), 40))


def _prose(row: Element, texts: list[_Text]) -> float:
    """A row whose longest text links to a thread is a board's."""
    longest, longest_title = 0, 0
    for text, size, anchor in texts:
        if anchor is None:
            if size > longest and not _is_date_line(text):
                longest = size
        elif leads_to("thread", anchor.get("href")):
            longest_title = max(longest_title, size)
    if longest > max(longest_title, _MAX_LABEL_SIZE):
        return PROSE["long_text"]
    has_body = longest > 1 and any(map(_is_body, islice(row.iter(), 200)))
    return PROSE["content_class" if has_body else "neither"]


def _is_date_line(text: str) -> bool:
    return len(text) < _MAX_BYLINE and bool(written_dates(text))


def _is_body(node: Element) -> bool:
    return (
        node.tag in ("div", "td", "article", "blockquote") and has_class("content", node) and node.find(".//a") is None
    )


def _records_of(page: Page, region: Region) -> list[Record]:
    locator, heads = Locator.of(region), {row.element for row in region.rows}
    records = [Record(locator.row_from(root, heads)) for root in _roots_of(region)]
    path = find_bodies(records)
    records = [record for record in records if record.body is not None]
    if path and records and not locator.span:
        records += list(_same_template(page, records))
    return records if len(records) > 1 else []


def _roots_of(region: Region) -> list[Element]:
    """The largest elements that hold one row each, since the author may stand beside the row."""
    roots = [row.element for row in region.rows]
    while not region.span and len({root.getparent() for root in roots}) == len(roots):
        roots = [parent for root in roots if (parent := root.getparent()) is not None]
    return roots


def _same_template(page: Page, records: list[Record]) -> Iterator[Record]:
    """Posts of the same template that are not among the siblings: odd ones, nested ones, or the first."""
    model = records[len(records) // 2]
    assert model.body is not None
    steps = [step_of(node) for node in model.around(model.body)]
    bodies = {record.body for record in records}
    taken = _with_ancestors(_nodes_of(records))
    for chain in _chains_like(page, str(model.body.tag), steps, bodies):
        body = chain[0]
        root = next((node for node in reversed(chain[: len(steps)]) if node not in taken), body)
        if root is not body:
            taken.update(chain)
            record = Record([root])
            record.body = body
            yield record


def _chains_like(page: Page, tag: str, steps: list[str], bodies: set[Element | None]) -> Iterator[list[Element]]:
    """Other shown elements, each with its ancestors, that match `steps` up to the first class and for two at least."""
    first_class = next((place for place, step in enumerate(steps) if "." in step), None)
    if first_class is None:
        return
    depth = max(first_class + 1, 2)
    for node in page.tree.iter(tag):
        if node in bodies or step_of(node) != steps[0]:
            continue
        chain = [node, *node.iterancestors()]
        matches = list(map(step_of, chain[:depth])) == steps[:depth]
        if matches and bodies.isdisjoint(chain) and not any(map(is_hidden, chain)):
            yield chain


def _nodes_of(records: list[Record]) -> set[Element]:
    return {node for record in records for node in record.nodes}


def _with_ancestors(elements: set[Element]) -> set[Element]:
    return {node for element in elements for node in (element, *element.iterancestors())}


def _nested_replies(page: Page, records: list[Record]) -> list[Record]:
    """Replies that stand inside a post's record after its body, in a markup of their own."""
    around_bodies = {node for record in records if record.body is not None for node in record.around(record.body)}
    authors = [author for record in records for author in _authors_after_body(record)]
    found = _posts_around(page, authors, around_bodies | _nodes_of(records), _MAX_REPLY_CLIMB)
    return [record for _, record in found if not _is_boilerplate(record.nodes[0])]


def _authors_after_body(record: Record) -> list[Element]:
    inside = set() if record.body is None else set(record.body.iter())
    last = max((n for n, cell in enumerate(record.cells) if cell.element in inside), default=len(record.cells))
    return [cell.element for cell in record.cells[last + 1 :] if cell.href and name_score(cell) > MIN_NAME_SCORE]


def _is_boilerplate(element: Element) -> bool:
    is_extra = any(has_class(concept, element, 2) for concept in ("extras", "signature", "profile"))
    return is_extra and not has_class("content", element, 3)


def _lone_posts(page: Page, records: list[Record]) -> list[Record]:
    """An opening post in a markup of its own; or, where nothing repeats, the page's one or two posts."""
    roots, lead = _nodes_of(records), _lead_of(page)
    authors = list(islice(_authors_before(page, roots), _MAX_AUTHORS))
    found = list(_posts_around(page, authors, _with_ancestors(roots), _MAX_CLIMB, lead))
    if not found:
        return []
    _, longest = max(found, key=lambda pair: pair[0])
    return [longest] if records else list(_posts_like(longest, [record for _, record in found], lead))


def _posts_like(model: Record, candidates: list[Record], lead: set[Element]) -> Iterator[Record]:
    """Those with the model's markup. If the first stands under the title, also that one and any marked as content."""
    assert model.body is not None
    opens_thread = candidates[0].nodes[0] in lead
    for place, record in enumerate(candidates):
        assert record.body is not None
        same_markup = step_of(record.body) == step_of(model.body)
        if same_markup or (opens_thread and (place == 0 or has_class("content", record.body))):
            yield record


def _lead_of(page: Page) -> set[Element]:
    """What stands right under a thread's title. There even a few plain words are a post."""
    titles = page.tree.iter("h1") if leads_to("thread", page.url) else ()
    nexts = (following for title in titles if (following := title.getnext()) is not None)
    return {node for following in nexts for node in following.iter()}


def _posts_around(
    page: Page, authors: list[Element], taken: set[Element], climb: int, lead: Container[Element] = ()
) -> Iterator[tuple[float, Record]]:
    """For each author, the smallest part of the page with a date and a text, and how much text that is."""
    outline, tried = outline_of(page), set(taken)
    for author in authors:
        for element in islice(author.iterancestors(), climb):
            if element in tried or element.tag == "html":
                break
            tried.add(element)
            if (node := outline.parents.get(element)) and (found := _as_post(outline, node, leads=element in lead)):
                tried.update(element.iter(), element.iterancestors())
                yield found
                break


def _authors_before(page: Page, roots: set[Element]) -> Iterator[Element]:
    for node in page.tree.iter():
        if node in roots:
            return
        is_link = node.tag == "a" and leads_to("author", node.get("href"))
        if (is_link or (node.get("class") and has_class("author", node))) and not _is_menu_or_hidden(node):
            yield node


def _is_menu_or_hidden(element: Element) -> bool:
    nodes = (node for node in islice(element.iterancestors(), 4) if node.tag != "body")
    return any(is_menu(node) or is_hidden(node) for node in nodes)


def _as_post(outline: Outline, node: Node, *, leads: bool) -> tuple[float, Record] | None:
    element = node.element
    if not _has_date(element, _texts_of(outline, node)) or element.find(".//select") is not None:
        return None
    record = Record([element])
    find_bodies([record])
    body = record.body
    if body is None or body is element or body.find(".//h1") is not None:
        return None
    inside = set(body.iter())
    if not _names_author_outside(record, inside):
        return None
    cells = [cell for cell in record.cells if cell.element in inside]
    size = _plain_size(cells)
    return (size, record) if size >= _min_size(body, cells, leads=leads) else None


def _names_author_outside(record: Record, body: set[Element]) -> bool:
    outside = (cell for cell in record.cells if cell.element not in body)
    return any(could_be_name(cell.text) and name_score(cell) > MIN_NAME_SCORE for cell in outside)


def _plain_size(cells: list[Cell]) -> int:
    return sum(byte_size(cell.text) for cell in cells if not (cell.href or cell.label))


def _min_size(body: Element, cells: list[Cell], *, leads: bool) -> int:
    """The text that a body needs to count as a post's. One that opens with a date or a name may be only a byline."""
    opening = (cell for cell in cells[:3] if len(cell.text) < _MAX_BYLINE)
    if any(written_dates(cell.text) or leads_to("author", cell.href) for cell in opening):
        return _MIN_POST_WITH_BYLINE
    return 1 if leads or has_class("content", body) else _MIN_LONE_POST


def _drop_cells_of_replies(records: list[Record]) -> None:
    """A reply's name and date are not those of the post that it is nested in."""
    roots = {record.nodes[0] for record in records}
    outer = {node for root in roots for node in root.iterancestors() if node in roots}
    for record in records:
        if record.nodes[0] in outer:
            others = roots - {record.nodes[0]}
            record.cells = [cell for cell in record.cells if others.isdisjoint(record.around(cell.element))]
