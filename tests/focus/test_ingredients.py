"""What HITS, archetypes and the SVM each add to a focused crawl: a small web on which the crawl is wrong without it."""

import random
from dataclasses import replace

from webcrawl.focus.method import OTHERS, Method
from webcrawl.focus.planner import Planner
from webcrawl.focus.reading import read
from webcrawl.page import Page

SITE = "http://web.example/"
STRINGS = "violin viola cello quartet sonata bowing rosin fiddle concerto luthier".split()
WINDS = "oboe clarinet bassoon flute reed embouchure piccolo trumpet trombone tuba".split()
SHOPPING = "price basket discount shipping checkout voucher refund stock order delivery".split()
ELSEWHERE = [
    "recipe oven flour butter sauce pepper dough roast garlic simmer".split(),
    "yacht mast anchor harbour rudder keel regatta tide knot mooring".split(),
    "pawn bishop gambit rook endgame castling knight checkmate opening stalemate".split(),
]
SYLLABLES = "ba ke li mo nu ra se ti vo zu".split()
BOOKMARKS = [f"bookmark{n}" for n in range(4)]
OURS = Method()


def page(name, words, links=()):
    """Made-up words keep it from being a repeat. All links look alike, so that only the graph tells them apart."""
    chance = random.Random(name)
    text = " ".join([*chance.choices(words, k=80), *("".join(chance.choices(SYLLABLES, k=4)) for _ in range(10))])
    return Page(f"<p>{text}</p>" + "".join(f'<a href="{link}"></a>' for link in links), SITE + name)


def add(planner, page):
    reading, node = read(page, planner.graph.vocabulary), planner.graph.node(page.url)
    planner.add(node, reading, planner.targets_of(reading))
    return node


def learned(pages, method=OURS, others=()):
    """A planner that has read the bookmarks, these pages and some on other topics, and has learned twice."""
    topics = {"music": BOOKMARKS} | ({OTHERS: others} if others else {})
    planner = Planner({topic: [SITE + name for name in names] for topic, names in topics.items()}, method)
    unrelated = [page(f"other{n}", ELSEWHERE[n % 3]) for n in range(18)]
    for each in [*(page(name, STRINGS) for name in BOOKMARKS), *pages, *unrelated]:
        add(planner, each)
    planner.learn()
    planner.learn()
    return planner


def summary(planner):
    return dict(planner.learner.summaries())["music"]


def names(urls):
    return [url.removeprefix(SITE) for url in urls]


def cited_pages():
    """Six hubs cite the same pages, and `a2`. Seven pages that cite nothing else cite `a1`."""
    classics = [f"classic{n}" for n in range(8)]
    return [
        *(page(f"loner{n}", STRINGS, ["a1"]) for n in range(7)),
        *(page(f"hub{n}", STRINGS, [*classics[n:], "a2"]) for n in range(6)),
        *(page(name, STRINGS) for name in classics),
    ]


def test_hits_names_the_hubs_and_the_authorities():
    found = summary(learned(cited_pages()))
    assert names(hub["url"] for hub in found["hubs"][:3]) == ["hub0", "hub1", "hub2"]
    assert set(names(best["url"] for best in found["authorities"][:3])) == {"classic5", "classic6", "classic7"}


def test_a_later_night_revisits_the_best_hubs():
    planner = learned(cited_pages())
    assert names(planner.graph.urls[node] for node in planner.hubs_to_revisit(2)) == ["hub0", "hub1"]


def test_what_hubs_cite_is_fetched_before_what_more_other_pages_cite():
    def order(method):
        planner = learned(cited_pages(), replace(method, learned=0))  # it would learn the same from the hubs' links
        return names(planner.graph.urls[node] for node in planner.take(2))

    assert order(OURS) == ["a2", "a1"]
    assert order(replace(OURS, authority=0)) == ["a1", "a2"]


def wider_pages():
    """A hub cites pages on the topic that also use words which no bookmark has, and one page off the topic."""
    wider = [f"wider{n}" for n in range(8)]
    return [page("hub", STRINGS, [*wider, "other0"]), *(page(name, 2 * STRINGS + WINDS) for name in wider)]


def test_archetypes_are_cited_pages_on_the_topic():
    assert set(names(summary(learned(wider_pages()))["archetypes"])) == {f"wider{n}" for n in range(8)}


def test_archetypes_teach_words_that_no_bookmark_has():
    ours, without = learned(wider_pages()), learned(wider_pages(), replace(OURS, archetypes=False))
    assert set(summary(ours)["terms"][:20]) == {*STRINGS, *WINDS}
    assert set(summary(without)["terms"]).isdisjoint(WINDS)
    new = page("new", STRINGS[:2] + WINDS)
    assert ours.learner.label(add(ours, new))[1] > without.learner.label(add(without, new))[1]


def test_the_svm_turns_away_pages_like_the_negative_examples():
    shops = [f"shop{n}" for n in range(4)]

    def accepted(method, words):
        planner = learned([page(name, STRINGS[:3] + SHOPPING) for name in shops], method, shops)
        return sum(planner.learner.label(add(planner, page(f"new{n}", words)))[0] == "music" for n in range(60))

    assert accepted(OURS, STRINGS) == 60
    assert accepted(OURS, STRINGS[:5] + SHOPPING) < accepted(replace(OURS, svm=0), STRINGS[:5] + SHOPPING)
