"""Finding the record of each post: the repeated ones, those nested in them, and an opening post in its own markup."""

from collections.abc import Container, Iterator
from itertools import islice
from math import log

from webcrawl.dom.markup import is_named, step_of
from webcrawl.dom.outline import Node, Outline, outline_of
from webcrawl.dom.visible import is_hidden
from webcrawl.forums.bodies import Record, find_bodies, names_author
from webcrawl.forums.bylines import name_score
from webcrawl.forums.ontology import could_be_name, is_marked, leads_to
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.date_forms import written_dates
from webcrawl.wrappers.locator import Locator
from webcrawl.wrappers.regions import Region, find_regions

_SAMPLE = 12
_MAX_CLIMB = 8


def find_records(page: Page) -> list[Record]:
    """The records that have a body, in page order."""
    score, region = 0.0, None
    for candidate in (one for found in find_regions(page) for one in (found, *_paired(found))):
        if (own := _score(candidate, score)) > score:
            score, region = own, candidate
    records = _records_of(page, region) if region and score else []
    records += _nested(page, records) + _apart(page, records)
    order = {record.body: place for place, record in enumerate(records)}
    ordered = [records[order[node]] for node in page.tree.iter() if node in order] if len(records) > 1 else records
    _disown_inner(ordered)
    return ordered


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
    mass = sum(log(1 + min(size, 3000) / 10) ** 2 for size in sizes)
    if len(rows) < 2 or mass * 1.2 * 1.3 <= best:
        return 0.0
    signs = [_signs(outline, row) for row in rows[:: -(-len(rows) // _SAMPLE)]]
    dated, named, texted = (sum(sign[n] for sign in signs) / len(signs) for n in range(3))
    if max(dated, named) < 0.6 or texted < 0.3:
        return 0.0
    aside = any(
        node.tag in ("aside", "nav") or is_named(node, "columns", "navigation")
        for node in islice(rows[0].element.iterancestors(), 3)
    )
    return mass * (0.2 + dated) * (0.3 + named) * texted**2 * (0.2 if aside else 1)


def _signs(outline: Outline, row: Node) -> tuple[bool, bool, float]:
    element, start, end = row
    places = range(start, end) if end - start < 80 else [*range(start, start + 50), *range(end - 30, end)]
    texts = [(outline.texts[n], outline.sizes[n], outline.anchors[n]) for n in places]
    dated = any(len(text) < 120 and written_dates(text) for text, _, _ in texts) or element.find(".//time") is not None
    named = any(
        names_author(text) if anchor is None else leads_to("author", anchor.get("href")) for text, _, anchor in texts
    ) or any(is_marked("author", node) for node in islice(element.iter(), 40))
    own = max(
        (size for text, size, anchor in texts if anchor is None and not (len(text) < 60 and written_dates(text))),
        default=0,
    )
    linked = max(
        (size for _, size, anchor in texts if anchor is not None and leads_to("thread", anchor.get("href"))), default=0
    )
    # A row whose longest text links to a thread is a board's.
    return (
        dated,
        named,
        1.0 if own > max(linked, 12) else 0.6 if any(map(_is_body, islice(element.iter(), 200))) and own > 1 else 0.15,
    )


def _is_body(node: Element) -> bool:
    return (
        node.tag in ("div", "td", "article", "blockquote") and is_marked("content", node) and node.find(".//a") is None
    )


def _records_of(page: Page, region: Region) -> list[Record]:
    locator, heads = Locator.of(region), {row.element for row in region.rows}
    roots = [row.element for row in region.rows]
    while not region.span and len({root.getparent() for root in roots}) == len(roots):
        roots = [
            parent for root in roots if (parent := root.getparent()) is not None
        ]  # the author may stand beside them
    records = [Record(locator.row_from(root, heads)) for root in roots]
    path = find_bodies(records)
    records = [record for record in records if record.body is not None]
    records += list(_strays(page, records, locator)) if path and records else []
    return records if len(records) > 1 else []


def _strays(page: Page, records: list[Record], locator: Locator) -> Iterator[Record]:
    """Posts of the same template that are not among the siblings: odd ones, nested ones, or the first."""
    model = records[len(records) // 2]
    assert model.body is not None
    chain = list(model.around(model.body))
    steps = [step_of(node) for node in chain]
    telling = next((n + 1 for n, step in enumerate(steps) if "." in step), 0)
    known = {record.body for record in records}
    taken = {node for record in records for own in record.nodes for node in (own, *own.iterancestors())}
    for node in page.tree.iter(str(model.body.tag)) if telling else ():
        if node in known or step_of(node) != steps[0]:
            continue
        above = [node, *node.iterancestors()]
        if (
            list(map(step_of, above[:telling])) != steps[:telling]
            or not known.isdisjoint(above)
            or any(map(is_hidden, above))
        ):
            continue
        root = next((one for one in reversed(above[: len(chain)]) if one not in taken), node)
        if root is not node and not locator.span and (telling > 1 or list(map(step_of, above[:2])) == steps[:2]):
            taken.update(above)
            record = Record([root])
            record.body = node
            yield record


def _nested(page: Page, records: list[Record]) -> list[Record]:
    """Replies that stand inside a post's record after its body, in a markup of their own."""
    roots = {node for record in records for node in record.nodes}
    taken = {node for record in records if record.body is not None for node in record.around(record.body)} | roots
    authors = []
    for record in records:
        inside = set() if record.body is None else set(record.body.iter())
        last = max((n for n, cell in enumerate(record.cells) if cell.element in inside), default=len(record.cells))
        authors += [cell.element for cell in record.cells[last + 1 :] if cell.href and name_score(cell) > 1]
    found = (record for _, record in _posts_around(page, authors, taken, climb=3))
    return [
        record
        for record in found
        if not any(is_marked(kind, record.nodes[0], 2) for kind in ("extras", "signature", "profile"))
        or is_marked("content", record.nodes[0], 3)
    ]


def _apart(page: Page, records: list[Record]) -> list[Record]:
    """An opening post in a markup of its own; or, where nothing repeats, the page's one or two posts."""
    roots = {node for record in records for node in record.nodes}
    taken = {node for root in roots for node in (root, *root.iterancestors())}
    found = list(_posts_around(page, list(islice(_authors_before(page, roots), 20)), taken, _MAX_CLIMB, _lead_of(page)))
    if not found:
        return []
    best = max(found, key=lambda pair: pair[0])[1]
    steps = {step_of(best.body)} if best.body is not None else set()
    if records:
        return [best]
    opens = found[0][1].nodes[0] in _lead_of(page)
    return [
        record
        for place, (_, record) in enumerate(found)
        if record.body is not None
        and (step_of(record.body) in steps or (opens and (not place or is_marked("content", record.body))))
    ]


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
        if (is_link or (node.get("class") and is_marked("author", node))) and not _is_aside(node):
            yield node


def _is_aside(element: Element) -> bool:
    nodes = (node for node in islice(element.iterancestors(), 4) if node.tag != "body")
    return any(node.tag == "nav" or is_named(node, "columns", "navigation") or is_hidden(node) for node in nodes)


def _as_post(outline: Outline, node: Node, *, leads: bool) -> tuple[float, Record] | None:
    if not _signs(outline, node)[0] or node.element.find(".//select") is not None:
        return None
    record = Record([node.element])
    find_bodies([record])
    body = record.body
    if body is None or body is node.element:
        return None
    inside = set(body.iter())
    cells = [cell for cell in record.cells if cell.element in inside]
    if not any(
        cell.element not in inside and could_be_name(cell.text) and name_score(cell) > 1 for cell in record.cells
    ):
        return None
    size = sum(len(cell.text.encode("utf-8", "replace")) for cell in cells if not (cell.href or cell.label))
    has_byline = any(
        len(cell.text) < 60 and (written_dates(cell.text) or leads_to("author", cell.href)) for cell in cells[:3]
    )
    enough = 1 if leads or is_marked("content", body) else 80
    return (size, record) if size >= enough and not (has_byline and size < 200) and body.find(".//h1") is None else None


def _disown_inner(records: list[Record]) -> None:
    """A reply's name and date are not those of the post that it is nested in."""
    roots = {record.nodes[0] for record in records}
    outer = {node for root in roots for node in root.iterancestors() if node in roots}
    for record in records:
        if record.nodes[0] in outer:
            own = record.nodes[0]
            record.cells = [
                c for c in record.cells if not any(n in roots and n is not own for n in record.around(c.element))
            ]
