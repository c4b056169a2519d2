"""What a page says of itself in JSON-LD and in `meta` tags."""

from collections.abc import Iterator

from webcrawl.dom.json_values import MAX_DEPTH, Json, parse_json
from webcrawl.page import Page, view
from webcrawl.text.normalize import squeeze

__all__ = ["described", "meta_of", "name_in"]


@view
def meta_of(page: Page) -> dict[str, str]:
    """The first content under each name, property or itemprop, which are in lower case."""
    meta: dict[str, str] = {}
    for tag in page.tree.iter("meta"):
        name, content = tag.get("name") or tag.get("property") or tag.get("itemprop"), squeeze(tag.get("content") or "")
        if name and content:
            meta.setdefault(name.lower(), content)
    return meta


def described(page: Page, *types: str) -> list[Json]:
    """The JSON-LD objects whose type ends in one of these, in order."""
    return [thing for thing in _things(page) if any(str(kind).endswith(types) for kind in _listed(thing.get("@type")))]


def name_in(person: Json) -> str | None:
    first = next(iter(_listed(person)), None)
    name = first.get("name") if isinstance(first, dict) else first
    return name if isinstance(name, str) and name else None


@view
def _things(page: Page) -> list[Json]:
    scripts = (script for script in page.tree.iter("script") if "ld+json" in script.get("type", ""))
    return [thing for script in scripts for thing in _objects(parse_json(script.text or ""), MAX_DEPTH)]


def _objects(data: Json, depth: int) -> Iterator[Json]:
    if isinstance(data, dict):
        yield data
    for inner in (data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()) if depth else ():
        yield from _objects(inner, depth - 1)


def _listed(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [value]
