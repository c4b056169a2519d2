"""A site stays itself when its URL is edited while its name stays, and when its secrets leave a state of 0.1.0.

The state's addresses are rewritten to the present ones. Ids are still made from the first: see `Site.as_first`.
"""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from webcrawl.fetch import Fetch
from webcrawl.inputs.secrets import Secrets, secrets_in
from webcrawl.items import digest
from webcrawl.state.database import State
from webcrawl.state.sites import Memory, StoredSite
from webcrawl.tracking.site import Site
from webcrawl.urls import host_of, is_same_site, origin_of, with_origin, without_query, without_tokens

_MARK_LENGTH = 6  # of a digest that tells twins apart, and says too little to find a secret by


@dataclass(frozen=True, eq=False)
class Start:
    """A site as the user gave it. `request` and `detail` have placeholders for its `secrets`."""

    typed: Fetch = field(repr=False)
    request: Fetch
    detail: Fetch | None
    secrets: Secrets
    name: str | None
    has_twin: bool = False  # another differs from it in nothing but its secrets


class Moves:
    """Inside one transaction: `recognise`, then open the sites, then `settle` each."""

    def __init__(self, state: State, spider: str, run_number: int) -> None:
        self._state, self._spider, self._run_number = state, spider, run_number
        self._stored = {site.key: site for site in state.sites.all()}
        self._known_keys = set(self._stored)
        self._old_ids = {site.id for site in self._stored.values()}
        self._first_keys = {site.memory.first_start.get("key") for site in self._stored.values()}
        self._exposed: dict[Start, Secrets] = {}  # what 0.1.0 stored of each

    @property
    def has_scrubbed(self) -> bool:
        return bool(self._exposed)

    def recognise(self, starts: list[Start]) -> None:
        """Give each known site the key of its present request. A request counts for more than a name."""
        unknown = [start for start in starts if not self._by_request(start)]
        present = set(map(self.key_of, starts))
        left = [site for key, site in self._stored.items() if key not in present and site.memory.spider == self._spider]
        self._follow_names(unknown, left)
        if self._exposed:
            self._scrub()

    def _follow_names(self, unknown: list[Start], left: list[StoredSite]) -> None:
        """`left` are the sites whose requests this run does not have."""
        by_name, wanted = defaultdict(list), Counter(start.name for start in unknown)
        for site in left:
            by_name[site.memory.name].append(site)
        for start in unknown:
            is_named_alone = start.name and wanted[start.name] == len(by_name[start.name]) == 1
            found = by_name[start.name] if is_named_alone else self._before_its_twin(start, left, wanted)
            if found and found[0] in left:
                left.remove(found[0])
                self._move(found[0], start)

    def _before_its_twin(self, start: Start, left: list[StoredSite], wanted: Container[str | None]) -> list[StoredSite]:
        """The site that had its request alone, unless that goes by its name."""
        alone = (site for site in left if site.key == self._key(start.request))
        return [site for site in alone if not (site.memory.name and site.memory.name in wanted)]

    def _scrub(self) -> None:
        """To 0.1.0 each fresh token made a new site, so those at the same address have older ones."""
        addresses = {without_query(start.request.url) for start in self._exposed}
        older = (secrets_in(Fetch(site.url)) for site in self._stored.values() if without_query(site.url) in addresses)
        present = (secrets + start.secrets for start, secrets in self._exposed.items())
        self._state.addresses.scrub(sum((*present, *older), Secrets()).mask_bytes)

    def settle(self, site: Site, start: Start) -> None:
        memory = site.memory
        memory.spider, memory.name, memory.key = self._spider, start.name, site.start.key
        are_ids_taken = start.has_twin or site.start.key in self._first_keys
        if are_ids_taken and site.id not in self._old_ids:
            memory.first_start = {"url": f"{site.start.url}#!{site.id}", "key": f"{site.start.key} {site.id}"}
        memory.ids_from_secrets |= start in self._exposed
        if memory.ids_from_secrets:
            site.make_digest = partial(self._lasting_digest, site.id, self._exposed.get(start, start.secrets))
        if start in self._exposed:
            self._keep_ids(site)

    def key_of(self, start: Start) -> str:
        """A site that has had a twin keeps its mark."""
        marked = digest(self._spider, start.request.key, digest(start.typed.key)[:_MARK_LENGTH])
        return marked if start.has_twin or marked in self._known_keys else self._key(start.request)

    def _key(self, request: Fetch) -> str:
        return digest(self._spider, request.key)

    def _by_request(self, start: Start) -> bool:
        """Whether the state has the site, with or without its secrets."""
        site = self._stored.get(self.key_of(start))
        if not start.secrets or (site and site.memory.spider is not None):
            return site is not None
        found = [(site, start.secrets)] if site else self._with_secrets(start)
        for old, secrets in found[-1:]:
            self._exposed[start] = secrets + secrets_in(Fetch(old.url))
            self._state.addresses.rewrite(old.id, self._exposed[start].mask)
            self._state.sites.set_start(old.id, self.key_of(start), start.request.url)
            del self._stored[old.key]
        return bool(found)

    def _with_secrets(self, start: Start) -> list[tuple[StoredSite, Secrets]]:
        """The sites that 0.1.0 stored for this request, with today's secrets or with older ones, the best last."""
        request, found = start.request, []
        unmasked = replace(request, url=start.secrets.unmask(request.url), body=start.secrets.unmask(request.body))
        if site := self._stored.get(self._key(unmasked)):
            return [(site, start.secrets)]
        for site in self._stored.values():
            if site.memory.spider is None and without_query(site.url) == without_query(request.url):
                old = secrets_in(Fetch(site.url))
                if old.mask(site.url) == request.url and site.key == self._key(replace(unmasked, url=site.url)):
                    found.append((site, old + start.secrets))
        return found

    def _lasting_digest(self, site: int, secrets: Secrets, *parts: object) -> str:
        """What 0.1.0 made of the parts. It is kept, since it cannot be made again once the token is another."""
        first = digest(*_unmasked(list(parts), secrets))
        return self._state.addresses.lasting_digest(site, digest("masked", site, *parts), first)

    def _keep_ids(self, site: Site) -> None:
        """Those of pages that may not be met again while the token lasts."""
        from webcrawl.forums import thread_key  # slow to import

        for link in self._state.addresses.links(site.id):
            site.digest(without_tokens(link))
        for request in self._state.addresses.requests(site.id):
            site.new_id("page", request.key)
            site.new_id("article", request.key)
            site.new_id("thread", thread_key(request.url))

    def _move(self, site: StoredSite, start: Start) -> None:
        """The new address may show more than the old, so it is read to its end."""
        memory, url = site.memory, start.request.url
        memory.first_start = memory.first_start or {"url": site.url, "key": memory.key}
        memory.known_from, memory.gaps, memory.baseline = self._run_number, [], {}
        memory.coverage, memory.looks = {}, {}
        self._state.addresses.drop_later_pages(site.id)
        if origin_of(url) != origin_of(site.url):
            self._change_origin(site, memory, url)
        self._state.sites.set_start(site.id, self.key_of(start), url)
        self._state.sites.save(site.id, memory)

    def _change_origin(self, site: StoredSite, memory: Memory, url: str) -> None:
        home = self._home(site, url)
        if home != origin_of(url):
            memory.first_origin = memory.first_origin or home
            memory.later_hosts = sorted({*memory.later_hosts, host_of(url)})
            self._state.addresses.rewrite(site.id, partial(with_origin, hosts=[host_of(home)], origin=origin_of(url)))

    def _home(self, site: StoredSite, url: str) -> str:
        """Where its pages were. Redirects or links may have led to the new address long before the edit."""
        addresses = self._state.addresses
        own = {site.url, url, *map(origin_of, addresses.sources(site.id))}
        links = addresses.links(site.id) + [request.url for request in addresses.requests(site.id)]
        origins = (origin for origin, _ in Counter(map(origin_of, links)).most_common())
        return next(
            (origin for origin in origins if any(is_same_site(origin, one) for one in own)), origin_of(site.url)
        )


def _unmasked(part: Any, secrets: Secrets) -> Any:
    if isinstance(part, list):
        return [_unmasked(one, secrets) for one in part]
    return secrets.unmask(part) if isinstance(part, str) else part
