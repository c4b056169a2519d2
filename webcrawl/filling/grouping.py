"""Which events are about one entity. Namesakes are candidates, and what they have in common is weighed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from webcrawl.filling.attributes import ISO_DAY, NAME, Attribute, Holds, key_of
from webcrawl.filling.identity import Name, is_code
from webcrawl.filling.merging import Offer
from webcrawl.filling.notices import Event
from webcrawl.filling.stages import AMENDMENTS, Act, Role, role_of
from webcrawl.text.normalize import byte_size

_WEIGHTS = {
    "bias": -1.0,
    "same_host": 4.0,
    "same_constants": 3.5,  # on another host
    "common_name": -3.0,  # it is short and no code, as 住宅
    "follows": 1.0,  # a notice of this kind needs an earlier one
    "offered_twice": -1.5,
    "offered_after_award": -2.0,
    "awarded_twice": -6.0,  # at another price, or to another buyer
    "long_after": -1.0,
    "same_rare": 2.0,  # for each value that few entities share: a number of several digits, or a long text
    "same_usual": 0.5,
    "other_value": -1.0,
}
_MAX_NAMESAKES = 50  # that an event is compared with
_LONG_AFTER = 120  # days
_RARE_DIGITS, _RARE_BYTES = 3, 20
_MIN_TELLING_NAME = 6  # tokens
_FIRST = (Act.OFFER, None)  # of the events of one day


def groups_of(events: Iterable[Event], attributes: Sequence[Attribute]) -> list[list[Event]]:
    """In the order in which they were first given. Each event, from the oldest on, joins the group that fits best."""
    turns = {event: turn for turn, event in enumerate(events) if event.evidence}
    compared = [n for n, a in enumerate(attributes) if n != NAME and role_of(a) is not Role.STATUS]
    groups: list[list[Event]] = []
    by_name: defaultdict[Name | None, list[list[Event]]] = defaultdict(list)
    for event in sorted(turns, key=lambda event: (day_of(event), event.act not in _FIRST)):
        namesakes = by_name[event.name][-_MAX_NAMESAKES:] if event.name else []
        scored = [(_fit(group, event, attributes, compared), place) for place, group in enumerate(namesakes)]
        score, place = max(scored, default=(0, 0))
        if score > 0:
            namesakes[place].append(event)
        else:
            groups.append([event])
            by_name[event.name].append(groups[-1])
    return sorted(groups, key=lambda group: min(map(turns.__getitem__, group)))


def day_of(event: Event) -> str:
    """For ordering. Without a date, an offer is the first and any other the last."""
    day = event.notice.day
    return day.iso[:ISO_DAY] if day else "" if event.act in _FIRST else "~"


def _fit(group: list[Event], event: Event, attributes: Sequence[Attribute], compared: list[int]) -> float:
    if _are_apart(group, event):
        return 0
    same = _agreement(group, event, [place for place in compared if place not in event.notice.page.constants])
    if not (event.act or any(other.act for other in group)):
        return float(_are_one_thing(group, event, same, attributes))
    lasting = {n: agrees for n, agrees in same.items() if attributes[n].holds is not Holds.DATE}
    features = _of_origin(group, event) | _of_life(group, event, lasting, attributes) | _of_values(event, lasting)
    return sum(_WEIGHTS[name] * value for name, value in features.items())


def _are_apart(group: list[Event], event: Event) -> bool:
    """As when they are in two cities, or two entities of one notice."""
    theirs, own = group[0].notice.page.constants, event.notice.page.constants
    differ = any(key_of(theirs[place]) != key_of(own[place]) for place in theirs.keys() & own.keys())
    return differ or any(other.notice is event.notice for other in group)


def _agreement(group: list[Event], event: Event, compared: list[int]) -> dict[int, bool]:
    """For each attribute that both have, whether any earlier value is this event's. An amendment's may be either."""
    same: dict[int, bool] = {}
    for place in (place for place in compared if place in event.best):
        if earlier := [other.best[place] for other in group if place in other.best]:
            same[place] = any(map(event.best[place].agrees_with, earlier))
    return {place: agrees for place, agrees in same.items() if agrees or event.act not in AMENDMENTS}


def _of_origin(group: list[Event], event: Event) -> dict[str, float]:
    name, constants = event.name or (), event.notice.page.constants
    same_host = any(other.notice.host == event.notice.host for other in group)
    return {
        "bias": 1,
        "same_host": same_host,
        "same_constants": not same_host and bool(constants) and constants == group[0].notice.page.constants,
        "common_name": not is_code(name) and len(name) < _MIN_TELLING_NAME and event.act not in AMENDMENTS,
    }


def _of_life(
    group: list[Event], event: Event, same: dict[int, bool], attributes: Sequence[Attribute]
) -> dict[str, float]:
    acts = [other.act for other in group if other.act is not Act.CORRECTION]
    is_awarded, is_offer = acts[-1:] == [Act.AWARD], event.act is Act.OFFER
    has_other_outcome = any(role_of(attributes[n]) is Role.OUTCOME and not agrees for n, agrees in same.items())
    return {
        "follows": event.act not in _FIRST,
        "offered_twice": is_offer and Act.OFFER in acts,
        "offered_after_award": is_offer and is_awarded,
        "awarded_twice": event.act is Act.AWARD and is_awarded and has_other_outcome,
        "long_after": _days_between(group[-1], event) > _LONG_AFTER,
    }


def _of_values(event: Event, same: dict[int, bool]) -> dict[str, float]:
    rare = sum(agrees and _is_rare(event.best[place]) for place, agrees in same.items())
    agreeing = sum(same.values())
    return {"same_rare": rare, "same_usual": agreeing - rare, "other_value": len(same) - agreeing}


def _is_rare(offer: Offer) -> bool:
    if isinstance(offer.value, str):
        return byte_size(offer.text) >= _RARE_BYTES
    return len(re.sub(r"\D", "", f"{offer.value:g}").strip("0")) >= _RARE_DIGITS


def _days_between(earlier: Event, later: Event) -> int:
    if not (earlier.notice.day and later.notice.day):
        return 0
    return (date.fromisoformat(day_of(later)) - date.fromisoformat(day_of(earlier))).days


def _are_one_thing(group: list[Event], event: Event, same: dict[int, bool], attributes: Sequence[Attribute]) -> bool:
    """For pages that are no notices. A value that tells things apart must be the same; within a site, all numbers."""
    numbers = [agrees for n, agrees in same.items() if attributes[n].holds is Holds.NUMBER]
    has_code, agreeing = is_code(event.name or ()), sum(same.values())
    is_identified = has_code or any(numbers) or agreeing > 1
    mostly_agree = agreeing > len(same) - agreeing
    numbers_must_agree = has_code or group[-1].notice.host == event.notice.host
    return is_identified and mostly_agree and (all(numbers) or not numbers_must_agree)
