"""Who speaks in a notice: the parties behind "本公司" and behind short names, and the date under the signature."""

import re

from webcrawl.filling.mentions import Kind, mentions_in, parties_in
from webcrawl.words import pattern

_QUOTED = re.compile(r"[^“”\"'‘’、，或\s]{2,}")
_COMPANY = "公司"
_MAX_SIGNATURE = 60  # characters
_SIGNED_ON = re.compile(r"(?:\d{4}|[〇○零一二三四五六七八九O]{4}) ?[年./-][^，。：:]{3,12}$")


class Speakers:
    """What one page has told so far."""

    def __init__(self) -> None:
        self._full_names: dict[str, str] = {}
        self._company = ""

    @property
    def short_names(self) -> tuple[str, ...]:
        return tuple(self._full_names)

    def note(self, line: str) -> str:
        """The line without its definitions of short names. The first company that a page names is taken to speak."""
        if not self._company and _COMPANY in line:
            names = (line[party.start : party.end] for party in parties_in(line))
            self._company = next((name for name in names if name.endswith(_COMPANY)), "")
        return pattern("prose", "short_name").sub(self._define, line)

    def _define(self, definition: re.Match[str]) -> str:
        before = definition.string[: definition.start()].rstrip()
        for full in (before[party.start :] for party in parties_in(before) if party.end == len(before)):
            for short in _QUOTED.findall(definition[1]):
                if pattern("prose", "ourselves").fullmatch(short):
                    self._company = full
                else:
                    self._full_names[short] = full
        return ""

    def in_full(self, name: str) -> str:
        """Empty for a company that speaks of itself and is never named."""
        return self._company if pattern("prose", "ourselves").fullmatch(name) else self._full_names.get(name, name)


def signature_date(line: str, above: str) -> str | None:
    """The date that ends the line, if only a signer stands before it, on this line or on the one above."""
    if len(line) > _MAX_SIGNATURE or not (ending := _SIGNED_ON.search(line)):
        return None
    signer = line[: ending.start()].strip() or above
    if len(signer) > _MAX_SIGNATURE or not pattern("prose", "signers", "{}$").search(signer):
        return None
    date = ending[0].replace(" ", "")
    return date if mentions_in(date) == [(0, len(date), Kind.DATE)] else None
