"""The offer that a later notice cites, by its title or its document number."""

from collections import defaultdict
from collections.abc import Iterable

from webcrawl.filling.grouping import day_of
from webcrawl.filling.identity import Name, Names
from webcrawl.filling.notices import Event, Notice
from webcrawl.filling.stages import Act
from webcrawl.text.dates import find_dates
from webcrawl.text.normalize import byte_size, fold
from webcrawl.words import pattern

_MIN_TITLE = 16  # bytes; a shorter title, such as 出让公告, is any notice's


class Offers:
    """Each site's offers, with their entities."""

    def __init__(self) -> None:
        self._by_host: defaultdict[str, dict[Notice, list[Event]]] = defaultdict(dict)

    def add(self, events: Iterable[Event]) -> None:
        for event in (event for event in events if event.act is Act.OFFER and event.name):
            self._by_host[event.notice.host].setdefault(event.notice, []).append(event)

    def cited_by(self, notice: Notice, names: Names) -> list[Name]:
        """The entities of the one earlier offer that fits best, without those that the notice spares."""
        text = _text_of(notice)
        if pattern("stages", "only_some").search(text):
            return []
        spared = {name for part in notice.parts for clause in part.wording.spared for name in names.in_text(clause)}
        found = (event.name for event in self._best(notice, text))
        return list(dict.fromkeys(name for name in found if name and name in names.written and name not in spared))

    def _best(self, notice: Notice, text: str) -> list[Event]:
        """By its number, then by the length of its title, and then by whether its day is given too."""
        letters, days = _letters(text), {span.iso for span in find_dates(text)}
        by_fit: defaultdict[tuple[int, int, bool], list[list[Event]]] = defaultdict(list)
        for offer, events in self._by_host[notice.host].items():
            number, title = _cited_sizes(offer, letters)
            is_later = notice.day and day_of(events[0]) > notice.day.iso
            if (number or title >= _MIN_TITLE) and not is_later:
                by_fit[number, title, day_of(events[0]) in days].append(events)
        best = by_fit[max(by_fit)] if by_fit else []
        return best[0] if len(best) == 1 else []


def _text_of(notice: Notice) -> str:
    wordings = [part.wording for part in notice.parts]
    return fold(" ".join(text for one in wordings for text in (one.title, *(clause.text for clause in one.clauses))))


def _cited_sizes(offer: Notice, letters: str) -> tuple[int, int]:
    """Of its number and of its title, where the text has them."""
    numbers, titles = zip(*((part.wording.number, part.wording.title) for part in offer.titled), strict=True)
    return _longest_in(letters, numbers), _longest_in(letters, titles)


def _longest_in(letters: str, texts: Iterable[str]) -> int:
    """No. 2 is not cited by No. 21."""
    cited = (own for own in map(_letters, texts) if own and own in letters)
    return max(
        (byte_size(own) for own in cited if not letters.partition(own)[2][:1].isdigit() or own[-1].isalpha()), default=0
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
