"""Which row is which: the stable id of each row of a list, and whether it was met before or has been corrected.

For each page we find the known rows that its rows may be, learn from them what the site shows anew on every visit,
and pair them off, the surest pairs first. Rows that nothing tells apart are counted.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import date

from webcrawl.items import digest
from webcrawl.state.rows import Cells, RowStore, StoredRow
from webcrawl.tracking.changes import Reread, Sweeps, is_sweeping, sweeping_columns
from webcrawl.tracking.clues import PageClues, is_of_link, link_clues, looks_like_token
from webcrawl.tracking.matching import Match, Matcher, Says
from webcrawl.tracking.readings import Columns, Reading, clues_of
from webcrawl.tracking.visit import Visit
from webcrawl.tracking.volatility import Twins, is_position, volatile_clues
from webcrawl.urls import link_shape, without_tokens
from webcrawl.wrappers.listing import Listing, Role, Row

_MAX_TRAILS = 1000  # sites


@dataclass(frozen=True, slots=True)
class SeenRow:
    """`fingerprint` changes when the row is `corrected`. `last_run` is None for a row that was never met.

    `detail` names its detail page in every run. A `perishable` link may lead elsewhere, or nowhere, in the next.
    `opens` is as in schema.sql. A known row `opens_anew` if that has changed, as when its script is first understood.
    """

    row: Row
    id: str
    fingerprint: str
    last_run: int | None
    day: date | None
    corrected: bool = False
    detail: str | None = None
    perishable: bool = False
    opens: str | None = None
    opens_anew: bool = False

    @property
    def record_fingerprint(self) -> str:
        """It also changes when a script gives the row a link, or one of another form."""
        link = (self.opens or "").partition("\n")[0]
        return digest(self.fingerprint, link) if link else self.fingerprint

    def is_before(self, since: date | None) -> bool:
        return bool(since and self.day and self.day < since)


@dataclass
class _Trail:
    """What one run has read of a list."""

    run: int
    pages: set[str] = field(default_factory=set)
    page_size: int = 0
    last_rows: list[SeenRow] = field(default_factory=list)


def key_column(listing: Listing) -> str | None:
    """The column that best names a row: a code that no two rows share, else a title, else any such text."""
    for role in (Role.CODE, Role.TITLE, Role.TEXT):
        for column in listing.columns:
            values = {row.fields[column.name] for row in listing.rows} if column.role is role else {None}
            if None not in values and len(values) == len(listing.rows) and not looks_like_token(column.name, ""):
                return column.name
    return None


class KnownRows:
    def __init__(self, rows: RowStore) -> None:
        self._rows = rows
        self._trails: dict[int, _Trail] = {}

    def identify(self, visit: Visit, listing: Listing, key: str | None) -> list[SeenRow]:
        """The rows with their ids, each once and in order. From now on they are known."""
        trail = self._trails.pop(visit.site.id, None)
        if trail is None or trail.run != visit.run_number:
            trail = _Trail(visit.run_number)
        trail.last_rows = _PageOfRows(self._rows, visit, listing, key, trail).identify()
        trail.pages.add(digest(visit.key))
        trail.page_size = max(trail.page_size, len(listing.rows))
        self._trails[visit.site.id] = trail
        if len(self._trails) > _MAX_TRAILS:
            del self._trails[next(iter(self._trails))]
        return trail.last_rows

    def recall(self, visit: Visit, listing: Listing) -> dict[int, Cells]:
        """The old cells of those rows that are known by link or by title, by their places on the page."""
        columns, site = Columns(listing, key_column(listing)), visit.site.id
        readings = (columns.read(row, visit) for row in listing.rows)
        found = (self._rows.by_name(site, r.name) or self._rows.by_label(site, r.label) for r in readings)
        return {place: known[0].cells for place, known in enumerate(found) if known}


class _PageOfRows:
    def __init__(self, rows: RowStore, visit: Visit, listing: Listing, key: str | None, trail: _Trail) -> None:
        self._rows, self._visit, self._trail = rows, visit, trail
        self._site, self._memory, self._run = visit.site.id, visit.site.memory, visit.run_number
        # A focused crawl meets many lists, and a row belongs to its page.
        self._scope = () if visit.node is None else (visit.key,)
        self._columns = Columns(listing, key)
        self._readings = [self._columns.read(row, visit) for row in listing.rows]
        self._namesakes = Counter(name for name, _ in {(r.name, r.fingerprint) for r in self._readings})
        self._sweeps = Sweeps()
        self._restyled: set[str] = set()
        self._last_twins: dict[tuple[str, str], str] = {}  # each twin's id is made of the one before
        self._judge_anew()

    def identify(self) -> list[SeenRow]:
        self._find_candidates()
        if any(reading.candidates for reading in self._readings):
            self._learn_positions()
            self._learn_clues()
            self._learn_columns()
            self._learn_clues()  # twins may only be told once their counters are known
        paired = self._pair_off()
        rows: dict[str, SeenRow] = {}
        shown: dict[object, SeenRow] = {}
        for reading in self._readings:
            showing = (self._matcher.name_of(reading), reading.fingerprint)
            if showing in shown and self._is_named(reading):
                continue
            shown[showing] = seen = self._keep(paired[reading]) if reading in paired else self._new(reading)
            rows.setdefault(seen.id, seen)
        return list(rows.values())

    def _judge_anew(self) -> None:
        self._clues = PageClues([reading.clues for reading in self._readings], self._memory.volatile_clues)
        ignored = {*self._memory.volatile_columns, *self._columns.addresses, *self._sweeps.emptied, *self._restyled}
        self._matcher = Matcher(self._readings, self._columns, self._clues, ignored)

    def _is_named(self, reading: Reading) -> bool:
        """Whether a second row with its cells, link and handle is the same row."""
        return self._matcher.is_named(
            Match(reading, known := self._stored(reading, ""), self._matcher.says(reading, known), [])
        )

    # Finding candidates

    def _keys(self, reading: Reading, *, with_day: bool = True) -> list[str]:
        """By which it is found again when its link has changed, or it has none."""
        page = self._clues
        telling = (name for name in page.distinct if is_of_link(name) or name == page.handle)
        keys: list[object] = [(name, reading.clues[name]) for name in telling if name in reading.clues]
        keys += [reading.fingerprint, (reading.label, reading.day), reading.cells.get(self._columns.code or "")]
        return [digest(*self._scope, key) for key in filter(None, [*keys, with_day and reading.day])]

    def _find_candidates(self) -> None:
        rows, site = self._rows, self._site
        for reading in self._readings:
            has_lasting_link = bool(reading.row.link) and not self._is_perishable(reading)
            found = rows.by_keys(site, self._keys(reading, with_day=not has_lasting_link))
            named = rows.by_content(site, reading.name, reading.fingerprint) or rows.by_name(site, reading.name)
            if self._scope:
                found += [known for known in named if known.handles is None]
            else:
                found += named + (rows.by_label(site, reading.label) if self._run > 1 else [])
            reading.candidates = list({known.id: known for known in found}.values())

    # Learning what shifts by itself

    def _partners(self, reading: Reading, headings: Counter[object]) -> list[StoredRow]:
        """The known rows with its cells; or else the one with its title and date, if no other row has those."""
        changes = [(known, self._matcher.changed(reading, known)) for known in reading.candidates]
        if same := [known for known, changed in changes if not changed]:
            return same
        title, day = self._columns.title, self._columns.date
        alike = [known for known, changed in changes if title and title not in changed and day not in changed]
        return alike if len(alike) == 1 == headings[reading.label, reading.day] else []

    def _all_partners(self) -> dict[Reading, list[StoredRow]]:
        """Rows met in this run count only if the whole page is a repeat: else they may be twins of its rows."""
        headings = Counter[object]((reading.label, reading.day) for reading in self._readings)
        partners = {reading: self._partners(reading, headings) for reading in self._readings}
        if all(partners.values()) and not self._may_be_more_twins():
            return partners
        return {reading: [row for row in known if row.run != self._run] for reading, known in partners.items()}

    def _may_be_more_twins(self) -> bool:
        """A further page whose rows are all alike may hold more of them. One that is short for the second time not."""
        is_uniform = len({reading.fingerprint for reading in self._readings}) == 1
        repeats_short_page = len(self._readings) == len(self._trail.last_rows) < self._trail.page_size
        return is_uniform and not repeats_short_page and digest(self._visit.key) not in self._trail.pages

    def _learn_positions(self) -> None:
        code, volatile = self._columns.code, self._memory.volatile_columns
        if code and is_position(code, self._readings, self._run):
            self._memory.volatile_columns, self._columns.code = sorted({*volatile, code}), None
            self._judge_anew()

    def _learn_clues(self) -> None:
        twins: defaultdict[tuple[str, ...], list[Reading]] = defaultdict(list)
        partners = self._all_partners()
        for reading, known in partners.items():
            if known:
                twins[tuple(sorted(row.id for row in known))].append(reading)
        groups = [_twins(readings, partners[readings[0]]) for readings in twins.values()]
        if learned := volatile_clues(groups, self._clues):
            self._memory.volatile_clues = sorted({*self._memory.volatile_clues, *learned})
            if any(map(self._leads_to_details, learned)) and not self._visit.site.detail:
                self._rows.hold_details(self._site, self._run)
            self._judge_anew()
            self._find_candidates()

    def _leads_to_details(self, clue: str) -> bool:
        return is_of_link(clue) or any(self._is_sent(clue, reading) for reading in self._readings)

    def _learn_columns(self) -> None:
        """A column that differs in most known rows at once was not corrected row by row."""
        pairs = []
        for reading, partners in self._all_partners().items():
            named = [m.known for m in self._matcher.matches(reading) if self._is_earlier_self(m)]
            if len(known := named if len(named) == 1 else partners) == 1:
                pairs.append((known[0], reading))
        rereads = [Reread(k.cells, r.cells, self._rows.seconds_between(k.run, self._run)) for k, r in pairs]
        self._sweeps = sweeps = sweeping_columns(rereads, self._columns.roles)
        self._memory.volatile_columns = sorted({*self._memory.volatile_columns, *sweeps.volatile} - sweeps.data)
        if any(known.run < self._memory.redesigned for known, _ in pairs):
            self._restyled = sweeps.all - sweeps.rejoined
        self._judge_anew()

    def _is_earlier_self(self, match: Match) -> bool:
        is_placed = match.says is Says.SAME_PLACE and self._columns.title not in match.changed
        has_code = self._columns.code is not None and self._columns.code not in match.changed
        return match.known.run != self._run and (match.says is Says.SAME or is_placed or has_code)

    # Pairing rows off

    def _pair_off(self) -> dict[Reading, Match]:
        matches = {reading: self._matcher.matches(reading) for reading in self._readings}
        unchanged = [reading for reading, found in matches.items() if any(not match.changed for match in found)]
        places_hold = 2 * len(unchanged) >= len(matches) - 1
        twins = self._last_rows_that_may_have_twins(matches)
        paired: dict[Reading, Match] = {}
        taken: set[str] = set()
        for match in sorted((match for found in matches.values() for match in found), key=self._turn):
            is_free = match.reading not in paired and match.known.id not in taken
            if is_free and self._holds(match, matches[match.reading], twins, places_hold):
                paired[match.reading] = match
                taken.add(match.known.id)
        return paired

    def _turn(self, match: Match) -> tuple[object, ...]:
        """Of twins, a new page takes those that this run has not met, and a page that is read again those it has."""
        is_reread = digest(self._visit.key) in self._trail.pages
        return *match.rank, (match.known.run == self._run) != is_reread, match.known.place

    def _holds(self, match: Match, rivals: list[Match], twins: set[str], places_hold: bool) -> bool:
        is_met = match.known.run == self._run
        if not match.changed:
            is_twin = match.known.id in twins and not self._matcher.is_named(match)
            return not (is_twin or (is_met and match.says is Says.OTHER_FORM))
        if is_met:
            return self._matcher.is_pinned_copy(match) or self._is_served_again(match)
        is_next_issue = set(self._columns.dates) <= self._sweeps.all and self._columns.date in match.changed
        return not is_next_issue and self._matcher.is_correction(match, rivals, places_hold=places_hold)

    def _is_served_again(self, match: Match) -> bool:
        """On a repeat of the last page, an unnamed counter may have moved."""
        last = [(seen.row.link, seen.row.fields.get(self._columns.title or "")) for seen in self._trail.last_rows]
        shown = [(r.row.link, r.cells.get(self._columns.title or "")) for r in self._readings]
        in_figures = all(
            self._columns.roles[name] is Role.TEXT
            and _words(match.known.cells[name]) == _words(match.reading.cells[name])
            for name in match.changed
        )
        return in_figures and last == shown and match.known.name == match.reading.name

    def _last_rows_that_may_have_twins(self, matches: dict[Reading, list[Match]]) -> set[str]:
        """Twins have one date, so those on two pages stand where the pages meet. Pinned rows keep their places."""
        last, readings = self._trail.last_rows, self._readings
        if not (last and readings) or digest(self._visit.key) in self._trail.pages:
            return set()
        if self._may_be_more_twins():
            return {seen.id for seen in last} if self._differs_from_last_page() else set()
        return set() if self._is_mostly_met(matches) else self._at_foot_of_last_page()

    def _is_mostly_met(self, matches: dict[Reading, list[Match]]) -> bool:
        same = (match for found in matches.values() for match in found if not match.changed)
        met = {match.reading.fingerprint for match in same if match.known.run == self._run}
        return is_sweeping(len(met), len({reading.fingerprint for reading in matches}), least=1)

    def _at_foot_of_last_page(self) -> set[str]:
        last, readings = self._trail.last_rows, self._readings
        pinned = {seen.id for seen, reading in zip(last, readings, strict=False) if seen.row == reading.row}
        return {seen.id for seen in last if seen.day == last[-1].day} - pinned

    def _differs_from_last_page(self) -> bool:
        return [seen.row.fields for seen in self._trail.last_rows] != [r.row.fields for r in self._readings]

    # Keeping them

    def _is_perishable(self, reading: Reading) -> bool:
        if reading.row.opening and (fetch := reading.row.opening.fetch):
            return not fetch.is_lasting or any(self._is_sent(name, reading) for name in self._clues.volatile)
        return self._clues.is_perishable(link_clues(reading.row.link))

    @staticmethod
    def _is_sent(handle: str, reading: Reading) -> bool:
        """Whether it is part of the request that the row's script makes."""
        fetch, value = reading.row.opening and reading.row.opening.fetch, reading.row.handles.get(handle)
        return bool(fetch and value and re.search(rf"(?<![\d.]){re.escape(value)}(?!\d)", f"{fetch.url} {fetch.body}"))

    def _new_id(self, reading: Reading) -> str:
        """As far as it can be, made of what the row shows, so that it is the same without a state."""
        code = reading.cells.get(self._columns.code or "")
        handle = reading.clues.get(self._clues.handle or "")
        parts = [reading.name, code]
        if self._namesakes[reading.name] > 1 and not code:
            parts[1] = reading.cells.get(self._columns.key or "") or reading.fingerprint
        row_id = self._visit.new_id("record", *self._scope, *parts)
        if self._rows.has(self._site, row_id):
            row_id = self._visit.new_id("record", row_id, reading.fingerprint, *filter(None, [handle]))
        first_twin = (row_id, reading.fingerprint)
        row_id = self._last_twins.get(first_twin, row_id)
        while self._rows.has(self._site, row_id):
            row_id = self._last_twins[first_twin] = self._visit.new_id("record", row_id, reading.fingerprint)
        return row_id

    def _new(self, reading: Reading) -> SeenRow:
        known = self._stored(reading, self._new_id(reading))
        takes_place = any(self._matcher.says(reading, other) is Says.SAME_PLACE for other in reading.candidates)
        if reading.row.link and (self._is_perishable(reading) or takes_place):
            known = replace(known, detail=known.id)
        self._memory.rows += 1
        return self._save(reading, known, None)

    def _keep(self, match: Match) -> SeenRow:
        reading, old = match.reading, match.known
        if match.changed and old.run == self._run:  # a copy, whose cells are not the row's
            return SeenRow(
                reading.row, old.id, old.fingerprint, old.run, reading.day, False, old.detail, opens=old.opens
            )
        # An emptied column keeps its value, so that its return is no change.
        cells = reading.row.fields | {name: old.cells.get(name) for name in self._sweeps.emptied}
        known = replace(self._stored(reading, old.id), cells=cells, place=old.place)
        if not match.changed:
            known = replace(known, fingerprint=old.fingerprint)
        if old.detail and (self._is_perishable(reading) or match.says is not Says.OTHER_FORM):
            known = replace(known, detail=old.detail)
        if not (known.opens or reading.row.link):
            known = replace(known, opens=old.opens)
        seen = self._save(reading, known, old.run, corrected=bool(match.changed))
        return replace(seen, opens_anew=known.opens not in (None, old.opens))

    def _stored(self, reading: Reading, row_id: str) -> StoredRow:
        row = reading.row
        names = (row_id, reading.name, reading.label, reading.fingerprint)
        opens = _opens(row)
        detail = row_id if opens else row.link and without_tokens(row.link)
        return StoredRow(*names, row.link, row.fields, self._run, row.handles, detail, self._memory.rows, opens)

    def _save(self, reading: Reading, known: StoredRow, last_run: int | None, *, corrected: bool = False) -> SeenRow:
        self._rows.save(self._site, known, self._keys(reading))
        detail, perishable = known.detail and without_tokens(known.detail), self._is_perishable(reading)
        names = (reading.row, known.id, known.fingerprint)
        return SeenRow(*names, last_run, reading.day, corrected, detail, perishable, known.opens)


def _opens(row: Row) -> str | None:
    if not (row.opening and (fetch := row.opening.fetch)):
        return None
    fields = re.findall(r'(?:^|&)([^&=]+)=|"([^"]+)":', fetch.body)
    return f"{link_shape(row.opening.link)}\n{digest(fetch.method, link_shape(fetch.url), fields)}"


def _twins(readings: list[Reading], partners: list[StoredRow]) -> Twins:
    has_others_link = any(
        reading.row.link and known.name == reading.name and known not in partners
        for reading in readings
        for known in reading.candidates
    )
    old, new = [clues_of(known) for known in partners], [reading.clues for reading in readings]
    return Twins(old, new, readings[0].day is not None, has_others_link)


def _words(cell: str | None) -> str:
    return "".join(sign for sign in cell or "" if not sign.isdigit())
