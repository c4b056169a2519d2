"""Whether a detail page or a story is the one that its link promised: named features and one score."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from statistics import mean, median
from zlib import crc32

from webcrawl.dom.attachments import attachments_of
from webcrawl.dom.content import content_of, is_boilerplate, title_of
from webcrawl.dom.visible import text_of
from webcrawl.gates import asks_password, says
from webcrawl.items import digest
from webcrawl.jsonlists import json_of
from webcrawl.page import Page, view
from webcrawl.state.frontier import Task
from webcrawl.state.notices import NoticeStore, Sketch
from webcrawl.state.rows import RowStore
from webcrawl.text.normalize import byte_size, fold
from webcrawl.text.scoring import weighted_sum
from webcrawl.text.tokens import tokens_of
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of, is_document, without_query

WEIGHTS = {
    # The page itself
    "empty": 12.0,
    "garbled": 12.0,
    "brief": 1.0,
    "linkless": 1.0,  # brief, and without even a menu
    "says_missing": 3.0,  # words count only on a short page, and only if the row does not have them too
    "says_refused": 3.0,
    "asks_password": 2.5,
    "says_called_off": -4.0,
    "is_file": -4.0,  # an attachment, a picture or a frame, which may be all that a notice is
    # The page against its link and its row
    "led_back": 8.0,  # a redirect to the home page or the list
    "untitled": 1.0,  # it lacks the row's title
    "titled": -1.5,
    "shares_words": -3.0,  # it has a good part of that title
    # Against what it was, and the site's other notices
    "lost_title": 2.0,
    "lost_text": 1.0,
    "others_titled": 1.5,
    "others_alike": -2.0,  # they are as brief, and as untitled
    "shrunk": 1.5,
    "other_layout": 2.0,
    "same_text": 4.0,  # as other rows' pages; for a long text, it takes two of them
    "same_wording": 3.0,  # but for its numbers, such as a request's id
}
FALSE = 5.0
DOUBTFUL = 2.0

# The first that a false page has is told.
_REASONS = {
    "empty": "the page is empty",
    "garbled": "its text is mostly replacement characters",
    "led_back": "it leads to the home page or the list",
    "says_missing": "the page says that it is not there",
    "says_refused": "the page shows a firewall's or a server's note",
    "asks_password": "the page shows a login form",
    "same_text": "it shows the same text as other rows' pages",
    "same_wording": "it shows the same text as other rows' pages",
    "lost_title": "it no longer shows its title",
    "untitled": "it lacks its title, and is unlike the site's other pages",
}
_DEAD_LINK = ("led_back", "says_missing")
_BROKEN_SITE = ("empty", "garbled", "linkless", "says_refused", "asks_password", "same_text", "same_wording")

_BRIEF, _SHORT = 400, 1200  # bytes of text
_SHRUNK = 0.6  # of the usual size
_GARBLED = 0.3  # of the characters
_WHOLE_TITLE, _PART_OF_TITLE = 0.8, 0.4  # of its tokens
_SAME_LAYOUT = 0.5  # of the kinds of element that either page has
_MOST = 0.7  # of the other notices
_COMPARED = 20  # of the site's latest notices
_ENOUGH_OTHERS = 2
_MAX_HELD = 10  # different texts; a site with more has brief notices, and not one note in their place
_MAX_DIGESTS = 40
_EMBEDDED = ("img", "iframe", "embed", "object", "video", "audio")
_OPENING = 3000  # characters, in which a page names its subject
_NUMBERED = re.compile(r"[0-9a-z]*\d[0-9a-z]*|\b[a-f]{6,}\b")
_HOME = re.compile(r"\w+://[^/]+/?(?:[a-z]{2}(?:-[a-z]{2})?/?)?(?:(?:index|default|home|main)(?:\.\w+|/)?)?", re.I)


class Finding(Enum):
    TRUE = auto()
    DOUBTFUL = auto()  # to be judged again when the site's other pages have been seen
    DEAD = auto()  # a dead link, though it came with HTTP 200
    FALSE = auto()


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    sketch: Sketch
    reason: str = ""


class NoticeJudge:
    def __init__(self, notices: NoticeStore, rows: RowStore) -> None:
        self._notices, self._rows = notices, rows
        # The pages of this run that were held or refused: by site, by their wording, by their keys.
        self._suspects: defaultdict[int, dict[str, dict[str, Sketch]]] = defaultdict(dict)

    def judge(self, visit: Visit, task: Task) -> Verdict:
        site, key, page = visit.site.id, digest(visit.key), visit.page
        titles = self._titles(visit, task)
        shown = _share_shown(titles, page)
        sketch, before = _sketch(page, has_title=shown >= _WHOLE_TITLE), self._notices.get(site, key)
        latest = self._notices.latest(site, _COMPARED)
        others = [other for name, other in latest.items() if name != key and other.host == sketch.host]
        features = _own_features(page, sketch, titles, others) | _size_features(sketch, before, others)
        features["led_back"] = _led_back(visit, task)
        if sketch.has_title:
            features["titled"] = True
        else:
            suspects = self._suspects[site].get(sketch.wording, {})
            features |= _twin_features(
                page, sketch, [other for name, other in (latest | suspects).items() if name != key]
            )
            features |= _untitled_features(sketch, before, others) if titles else {}
            features["shares_words"] = shown >= _PART_OF_TITLE
        return self._decide(site, key, sketch, before, features)

    def _decide(
        self, site: int, key: str, sketch: Sketch, before: Sketch | None, features: dict[str, float]
    ) -> Verdict:
        score = weighted_sum(WEIGHTS, features)
        if score >= FALSE:
            verdict = _refusal(features, sketch)
        elif score >= DOUBTFUL and self._may_hold(site, key, sketch, before):
            verdict = Verdict(Finding.DOUBTFUL, sketch)
        else:
            return Verdict(Finding.TRUE, sketch)
        self._suspects[site].setdefault(sketch.wording, {})[key] = sketch
        return verdict

    def accept(self, visit: Visit, verdict: Verdict) -> None:
        self._notices.save(visit.site.id, digest(visit.key), verdict.sketch)

    def _may_hold(self, site: int, key: str, sketch: Sketch, before: Sketch | None) -> bool:
        suspects = self._suspects[site]
        was_held = any(key in pages for pages in suspects.values())
        is_unchanged = before is not None and before.wording == sketch.wording
        return not (sketch.has_title or was_held or is_unchanged) and len(suspects) < _MAX_HELD

    def _titles(self, visit: Visit, task: Task) -> list[str]:
        """What the link said. Of a row: its title, and its longest cell."""
        titles = [task.fetch.memo.get("title")]
        for row in self._rows.by_id(visit.site.id, task.parent) if task.parent else ():
            cells = row.cells
            worded = (cell for cell in cells.values() if cell and "://" not in cell and not cell.startswith("/"))
            titles += [cells.get("title"), max(worded, key=lambda cell: sum(map(str.isalpha, cell)), default=None)]
        return [title for title in titles if title and tokens_of(title)]


def _refusal(features: dict[str, float], sketch: Sketch) -> Verdict:
    found = {name for name, value in features.items() if value}
    is_dead = not found.isdisjoint(_DEAD_LINK) or found.isdisjoint(_BROKEN_SITE)
    reason = next((reason for name, reason in _REASONS.items() if name in found), _REASONS["untitled"])
    return Verdict(Finding.DEAD if is_dead else Finding.FALSE, sketch, reason)


@view
def _content(page: Page) -> str:
    data = json_of(page)
    return content_of(page) if data is None else json.dumps(data, ensure_ascii=False)


@view
def _files(page: Page) -> list[str]:
    """The addresses of its attachments, pictures and frames, less those in the site's menus and footers."""
    attachments = set(attachments_of(page))
    files = []
    for node in page.tree.iter("a", *_EMBEDDED):
        address = page.link(node.get("href") or node.get("src") or node.get("data"))
        is_file = node.tag != "a" or address in attachments
        if address and is_file and not any(map(is_boilerplate, node.iterancestors())):
            files.append(address)
    return files


def _digests(names: Iterable[str]) -> str:
    """Of many, a sample that is much the same for pages that are much the same."""
    return " ".join(sorted({f"{crc32(name.encode()):08x}" for name in names})[:_MAX_DIGESTS])


def _sketch(page: Page, *, has_title: bool) -> Sketch:
    content, files = _content(page), _digests(_files(page))
    layout = _digests(f"{node.tag!s}.{node.get('class', '')}" for node in page.tree.iter("*"))
    wording = digest(_NUMBERED.sub("", fold(content[:_OPENING])))
    text = digest(title_of(page), content, files)
    return Sketch(host_of(page.url), text, wording, byte_size(content), has_title, layout, files)


def _share_shown(titles: list[str], page: Page) -> float:
    """The largest share of a title's tokens that the page has. Other pages' titles in its links do not count."""
    headings = " ".join(text_of(heading) for heading in page.tree.iter("h1"))
    shown = set(tokens_of(f"{title_of(page) or ''} {headings} {_content(page)[:_OPENING]}"))
    wanted = (set(tokens_of(title)) for title in titles)
    return max((len(tokens & shown) / len(tokens) for tokens in wanted if tokens), default=0.0)


def _own_features(page: Page, sketch: Sketch, titles: list[str], others: list[Sketch]) -> dict[str, float]:
    content, is_brief = _content(page), sketch.size < _BRIEF
    has_links = page.tree.find(".//a") is not None
    is_titled_link = sketch.has_title and has_links
    own_files = set(sketch.files.split()).difference(*(other.files.split() for other in others))
    features: dict[str, float] = {
        "empty": not (content or own_files or is_titled_link),
        "garbled": content.count("\ufffd") > _GARBLED * len(content),
        "brief": is_brief,
        "linkless": is_brief and not has_links and json_of(page) is None,
        # An error page may have a picture too, but then it has words as well.
        "is_file": bool(own_files) and (bool(attachments_of(page)) or not content),
    }
    return features | (_word_features(page, fold(" ".join(titles))) if sketch.size < _SHORT else {})


def _word_features(page: Page, title: str) -> dict[str, float]:
    said = fold(f"{title_of(page) or ''}\n{_content(page)}")
    subjects = ("missing", "firewall", "captcha", "maintenance", "wall")
    own = {subject for subject in subjects if says(subject, said) and not says(subject, title)}
    return {
        "says_missing": "missing" in own,
        "says_refused": bool(own) and "missing" not in own,
        "asks_password": asks_password(page),
        "says_called_off": not own and says("called_off", said),
    }


def _size_features(sketch: Sketch, before: Sketch | None, others: list[Sketch]) -> dict[str, float]:
    def is_below(size: float) -> bool:
        return sketch.size < min(_BRIEF, _SHRUNK * size)

    lost_text = before is not None and is_below(before.size)
    is_smallest = len(others) >= _ENOUGH_OTHERS and is_below(median(other.size for other in others))
    return {"lost_text": lost_text, "shrunk": lost_text or is_smallest}


def _untitled_features(sketch: Sketch, before: Sketch | None, others: list[Sketch]) -> dict[str, float]:
    features: dict[str, float] = {"untitled": True, "lost_title": bool(before and before.has_title)}
    if len(others) >= _ENOUGH_OTHERS:
        features["others_titled"] = mean(other.has_title for other in others) >= _MOST
        features["others_alike"] = mean(other.size < _BRIEF and not other.has_title for other in others) >= _MOST
    if models := [*others, *filter(None, [before])]:
        features["other_layout"] = all(_likeness(sketch, model) < _SAME_LAYOUT for model in models)
    return features


def _likeness(one: Sketch, other: Sketch) -> float:
    ours, theirs = set(one.layout.split()), set(other.layout.split())
    return len(ours & theirs) / len(ours | theirs)


def _twin_features(page: Page, sketch: Sketch, others: Collection[Sketch]) -> dict[str, float]:
    twins = sum(other.text == sketch.text for other in others)
    if twins:
        return {"same_text": 1.0 if sketch.size < _SHORT else min(1.0, twins / _ENOUGH_OTHERS)}
    # Notices that are data, or a file under a set phrase, may well differ in nothing but numbers.
    is_note = 0 < sketch.size < _BRIEF and json_of(page) is None and not attachments_of(page)
    return {"same_wording": is_note and any(other.wording == sketch.wording for other in others)}


def _led_back(visit: Visit, task: Task) -> bool:
    asked, landed = task.fetch.url, visit.page.url
    if landed == asked or is_document(landed):
        return False
    path = without_query(landed)
    is_home = bool(_HOME.fullmatch(path)) and not _HOME.fullmatch(asked)
    # One script may serve all pages, and tell them apart by its query.
    names_page = path != landed and any(number in landed.partition("?")[2] for number in re.findall(r"\d{2,}", asked))
    return landed in (task.source, visit.site.start.url) or (is_home and not names_page)
