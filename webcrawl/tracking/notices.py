"""Whether a detail page or a story is the one that its link promised: named features and one score."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain
from statistics import mean, median
from zlib import crc32

from webcrawl.dom.attachments import attachments_in, attachments_of
from webcrawl.dom.content import content_of, is_boilerplate, title_of
from webcrawl.dom.visible import text_of
from webcrawl.gates import asks_password, says
from webcrawl.items import digest
from webcrawl.jsonlists import json_of
from webcrawl.page import Page, view
from webcrawl.scripting import script_of
from webcrawl.state.frontier import Task
from webcrawl.state.notices import NoticeStore, Sketch
from webcrawl.state.rows import RowStore
from webcrawl.text.normalize import byte_size, fold
from webcrawl.text.scoring import weighted_sum
from webcrawl.text.tokens import tokens_of
from webcrawl.tracking.visit import Visit
from webcrawl.urls import host_of, is_document, without_query
from webcrawl.words import pattern

WEIGHTS = {
    # The page itself
    "empty": 12.0,
    "garbled": 12.0,
    "hollow": 12.0,  # a title over nothing, where there was a text or the others have one; or over "loading…"
    "brief": 1.0,
    "linkless": 1.0,  # brief, and without even a menu
    "says_missing": 3.0,  # words count only on a short page, and only if the row does not have them too
    "says_refused": 3.0,
    "says_wall": 3.0,
    "asks_password": 2.5,
    "says_called_off": -4.0,
    "is_file": -4.0,  # an attachment, a picture or a frame, which may be all that a notice is
    # The page against its link and its row
    "led_back": 8.0,  # a redirect to the home page or the list
    "untitled": 1.0,  # it lacks the row's title
    "titled": -1.5,
    "shares_words": -3.0,  # it has a good part of that title
    # Against what it was, and the site's other notices
    "others_notice": 12.0,  # it is a known page of another row, whose title it has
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
    "others_notice": "it shows another row's notice",
    "hollow": "the page has its title, but not its text",
    "says_wall": "the page is for those who have logged in",
    "says_missing": "the page says that it is not there",
    "says_refused": "the page shows a firewall's or a server's note",
    "asks_password": "the page shows a login form",
    "same_text": "it shows the same text as other rows' pages",
    "same_wording": "it shows the same text as other rows' pages",
    "lost_title": "it no longer shows its title",
    "untitled": "it lacks its title, and is unlike the site's other pages",
}
_DEAD_LINK = ("led_back", "says_missing")
_BROKEN_SITE = ("empty", "hollow", "garbled", "linkless", "says_refused", "asks_password", "others_notice", "same_text",
                "same_wording")  # fmt: skip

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
_BYLINE = 120  # bytes
_EMBEDDED = ("img", "iframe", "embed", "object", "video", "audio")
_OPENING = 3000  # characters, in which a page names its subject
_NUMBERED = re.compile(r"[0-9a-z]*\d[0-9a-z]*|\b[a-f]{6,}\b")
_HOME = re.compile(r"\w+://[^/]+/?(?:[a-z]{2}(?:-[a-z]{2})?/?)?(?:(?:index|default|home|main)(?:\.\w+|/)?)?", re.I)


class Finding(Enum):
    TRUE = auto()
    DOUBTFUL = auto()  # to be judged again when the site's other pages have been seen
    DEAD = auto()  # a dead link, though it came with HTTP 200
    PRIVATE = auto()  # for members only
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
        features["others_notice"] = shown < 1 and self._is_others_notice(visit, sketch, titles, others)
        if sketch.has_title:
            features["titled"] = True
            features["hollow"] = _is_hollow(page, titles, sketch, before, others)
        else:
            suspects = self._suspects[site].get(sketch.wording, {})
            features |= _twin_features(
                page, sketch, titles, [other for name, other in (latest | suspects).items() if name != key]
            )
            features |= _untitled_features(sketch, before, others) if titles else {}
            features["shares_words"] = shown >= _PART_OF_TITLE
        return self._decide(site, key, sketch, before, features)

    def _is_others_notice(self, visit: Visit, sketch: Sketch, titles: list[str], others: list[Sketch]) -> bool:
        page, site = visit.page, visit.site.id
        if self._names_other_row(page, site, titles):
            is_known = self._notices.has_wording(site, sketch.wording, besides=digest(visit.key))
        else:
            is_known = not sketch.has_title and any(other.has_title and other.text == sketch.text for other in others)
        # One notice may serve several rows, and name them far down.
        return is_known and bool(titles) and not any(fold(title) in fold(_content(page)) for title in titles)

    def _names_other_row(self, page: Page, site: int, titles: list[str]) -> bool:
        own = {token for title in titles for token in tokens_of(title)}
        headings = (text_of(heading) for heading in page.tree.iter("title", "h1", "h2", "h3"))
        foreign = (heading for heading in headings if not own.issuperset(tokens_of(heading)))
        return any(self._rows.by_label(site, digest(heading)) for heading in foreign)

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
    if "says_wall" in found:
        return Verdict(Finding.PRIVATE, sketch, _REASONS["says_wall"])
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
    return files + _scripted_files(page)


def _scripted_files(page: Page) -> list[str]:
    return [f"{one.name} {script_of(one.control)}" for one in attachments_in(page) if one.is_own and not one.url]


def _digests(names: Iterable[str]) -> str:
    """Of many, a sample that is much the same for pages that are much the same."""
    return " ".join(sorted({f"{crc32(name.encode()):08x}" for name in names})[:_MAX_DIGESTS])


def _sketch(page: Page, *, has_title: bool) -> Sketch:
    content, files = _content(page), _digests(_files(page))
    layout = _digests(f"{node.tag!s}.{node.get('class', '')}" for node in page.tree.iter("*"))
    wording = digest(_NUMBERED.sub("", fold(content[:_OPENING])))
    text = digest(title_of(page), content, files)
    every_line, edge = content.splitlines(), _MAX_DIGESTS // 2
    lines = _digests(every_line[:edge] + every_line[-edge:])
    return Sketch(host_of(page.url), text, wording, byte_size(content), has_title, layout, files, lines)


def _body(page: Page, titles: list[str], others: list[Sketch]) -> Iterator[str]:
    """Its lines, less its title, its byline and those that most of the site's notices have."""
    counts = Counter(line for other in others for line in other.lines.split())
    usual = {line for line, count in counts.items() if count >= max(_ENOUGH_OTHERS, _MOST * len(others))}
    lines = (line for line in _content(page).splitlines() if _digests([line]) not in usual)
    return (fold(line) for line in lines if not (_is_byline(line) or _is_title(line, titles)))


def _is_byline(line: str) -> bool:
    if says("called_off", fold(line)):
        return False
    is_labelled = pattern("gates", "byline", r"\W*{}").match(fold(line))
    return byte_size(line) < _BYLINE and bool(is_labelled or not any(map(str.isalpha, line)))


def _is_title(line: str, titles: list[str]) -> bool:
    """A list may cut a title short. One that has gained a word such as "cancelled" says something."""
    tokens = set(tokens_of(line))
    if says("called_off", fold(line)) and not says("called_off", fold(" ".join(titles))):
        return False
    wanted = (set(tokens_of(title)) for title in titles)
    return any(len(tokens & title) >= _WHOLE_TITLE * max(len(tokens), len(title)) for title in wanted)


def _is_hollow(page: Page, titles: list[str], sketch: Sketch, before: Sketch | None, others: list[Sketch]) -> bool:
    models = [before] if before else others
    usual_size = median(model.size for model in models) if models else 0
    has_shrunk = sketch.size < _SHRUNK * usual_size
    if not (has_shrunk or sketch.size < _SHORT) or _has_new_file(page, sketch, before, others):
        return False
    body = _body(page, titles, others)
    if (first := next(body, None)) is not None:
        return all(map(_is_placeholder, chain([first], body)))
    return has_shrunk and (before is not None or not _links_under_title(page))


def _is_placeholder(line: str) -> bool:
    return bool(pattern("gates", "placeholder", r"\W*(?:{}\W*){1,3}").fullmatch(line))


def _has_new_file(page: Page, sketch: Sketch, before: Sketch | None, others: list[Sketch]) -> bool:
    """With no page to compare, any picture may be the site's logo or a spinner."""
    models = [*others, *filter(None, [before])]
    if not (models or attachments_in(page)):
        return False
    return bool(set(sketch.files.split()).difference(*(model.files.split() for model in models)))


def _links_under_title(page: Page) -> bool:
    """A notice may be no more than a link to where it was published."""
    links = page.tree.xpath("(//h1|//h2)/following-sibling::*/descendant-or-self::a[starts-with(@href, 'http')]")
    return any(not any(map(is_boilerplate, link.iterancestors())) for link in links)


def _share_shown(titles: list[str], page: Page) -> float:
    """The largest share of a title's tokens that the page has. Other pages' titles in its links do not count."""
    headings = " ".join(text_of(heading) for heading in page.tree.iter("h1"))
    shown = set(tokens_of(f"{title_of(page) or ''} {headings}"))
    wanted = [tokens for title in titles if (tokens := set(tokens_of(title)))]
    if not any(tokens <= shown for tokens in wanted):
        shown.update(tokens_of(_content(page)[:_OPENING]))
    return max((len(tokens & shown) / len(tokens) for tokens in wanted), default=0.0)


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
        "is_file": bool(own_files) and (bool(attachments_in(page)) or not content),
    }
    return features | (_word_features(page, fold(" ".join(titles))) if sketch.size < _SHORT else {})


def _word_features(page: Page, title: str) -> dict[str, float]:
    said = fold(f"{title_of(page) or ''}\n{_content(page)}")
    subjects = ("missing", "firewall", "captcha", "maintenance", "wall")
    own = {subject for subject in subjects if says(subject, said) and not says(subject, title)}
    return {
        "says_missing": "missing" in own,
        "says_refused": bool(own - {"wall"}) and "missing" not in own,
        "says_wall": own == {"wall"},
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


def _twin_features(page: Page, sketch: Sketch, titles: list[str], others: Collection[Sketch]) -> dict[str, float]:
    twins = sum(other.text == sketch.text for other in others)
    if twins:
        return {"same_text": 1.0 if sketch.size < _SHORT else min(1.0, twins / _ENOUGH_OTHERS)}
    # Notices that are data, or a file under a set phrase, may well differ in nothing but numbers.
    is_note = 0 < sketch.size < _BRIEF and json_of(page) is None and not attachments_in(page)
    is_worded_alike = is_note and any(other.wording == sketch.wording for other in others)
    return {"same_wording": is_worded_alike and not _has_numbers_of(titles, page)}


def _has_numbers_of(titles: list[str], page: Page) -> bool:
    numbers, shown = (set(re.findall(r"\d+", text)) for text in (" ".join(titles), _content(page)))
    return bool(numbers) and numbers <= shown


def _led_back(visit: Visit, task: Task) -> bool:
    asked, landed = task.fetch.url, visit.page.url
    if landed == asked or is_document(landed):
        return False
    path = without_query(landed)
    is_home = bool(_HOME.fullmatch(path)) and not _HOME.fullmatch(asked)
    # One script may serve all pages, and tell them apart by its query.
    names_page = path != landed and any(number in landed.partition("?")[2] for number in re.findall(r"\d{2,}", asked))
    return landed in (task.source, visit.site.start.url) or (is_home and not names_page)
