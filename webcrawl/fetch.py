"""A request as plain data, which the methods can make and the state can store."""

from dataclasses import dataclass, field, replace
from typing import Any

from webcrawl.urls import is_token, without_tokens

__all__ = ["FORM_TYPE", "TURN", "VARIANT", "Fetch"]

FORM_TYPE = "application/x-www-form-urlencoded"
TURN = "TURN"  # in place of a method: the page after as many clicks or scrolls in a browser as the body says
VARIANT = "variant"  # in the memo of a request whose address and body do not tell it from its siblings: what does


@dataclass(frozen=True, slots=True)
class Fetch:
    """What to ask a server for.

    `body` is sent as UTF-8, so a form in another encoding comes percent-encoded. `memo` is JSON that is never sent:
    it comes back with the reply, for a pager that must remember something from one page to the next.
    """

    url: str
    method: str = "GET"
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    memo: dict[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """The same for two requests that differ only in session and form tokens."""
        url = without_tokens(self.url) + self.memo.get(VARIANT, "")
        if not self.body:
            return url if self.method == "GET" else f"{self.method} {url}"
        fields = (pair for pair in self.body.split("&") if not _is_token(pair))
        return f"{self.method} {url} {'&'.join(fields)}"

    @property
    def is_lasting(self) -> bool:
        """Whether it will work on another day as it does now, having no form state to expire."""
        return self.method != TURN and not any(map(_is_token, self.body.split("&")))

    def with_tokens_of(self, fresh: "Fetch") -> "Fetch":
        """This request, with the form state of one that was made just now."""
        tokens = {pair.partition("=")[0]: pair for pair in fresh.body.split("&") if _is_token(pair)}
        return replace(self, body="&".join(tokens.get(pair.partition("=")[0], pair) for pair in self.body.split("&")))


def _is_token(pair: str) -> bool:
    return is_token(*pair.partition("=")[::2])
