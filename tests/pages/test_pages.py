"""Each NAME.json in these folders is a test of the page NAME.html, or of all the pages in a folder NAME.

The JSON has:
- `about`: what makes the page hard;
- `url`: the page's address, or the one to which the names of a folder's files are added;
- `arguments`: those of `api.extract`, where a file is named from the JSON's own folder;
- `now`: the frozen clock, if not NOW;
- `expected`: for each item type, every item in order. Only the fields that an item names are compared.
"""

import json
from contextlib import chdir
from datetime import datetime
from pathlib import Path

import pytest
import time_machine

from webcrawl import api

NOW = "2026-07-01T04:00:00+00:00"
SURE = 0.9
HERE = Path(__file__).parent
CASES = sorted(HERE.glob("*/*.json"))


def pages_of(path, url):
    if (folder := path.with_suffix("")).is_dir():
        return {url + page.name: page.read_text(encoding="utf-8") for page in sorted(folder.glob("*.html"))}
    return {url: path.with_suffix(".html").read_text(encoding="utf-8")}


def items_of(path, case):
    with time_machine.travel(datetime.fromisoformat(case.get("now", NOW)), tick=False), chdir(path.parent):
        items = api.extract(pages_of(path, case["url"]), types=list(case["expected"]), **case["arguments"])
    return {name: [item for item in items if item["type"] == name] for name in case["expected"]}


def comparable(item):
    """A filled entity with its bare values. Confidences change with every refit, so `sure` says that all are high."""
    if item["type"] != "filled":
        return item
    return item | {
        "attributes": {name: found and found["value"] for name, found in item["attributes"].items()},
        "sure": all(found["confidence"] >= SURE for found in item["attributes"].values() if found),
    }


@pytest.mark.filterwarnings("ignore:no records", "ignore:the known row")
@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_page_gives_its_expected_items(path):
    case = json.loads(path.read_text(encoding="utf-8"))
    assert case["expected"]
    for name, items in items_of(path, case).items():
        fields = {field for item in case["expected"][name] for field in item} or {"type", "url"}
        found = [{field: comparable(item)[field] for field in fields} for item in items]
        assert found == case["expected"][name], case["about"]


def test_every_page_belongs_to_a_case():
    names = {path.with_suffix("") for path in CASES}
    assert [page for page in HERE.rglob("*.html") if names.isdisjoint({page.with_suffix(""), page.parent})] == []
