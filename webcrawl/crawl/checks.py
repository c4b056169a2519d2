"""Whether a reply with HTTP 200 is the page that was asked for. If it is not, these raise Trouble."""

from webcrawl.crawl.trouble import Cause, Trouble
from webcrawl.gates import Gate
from webcrawl.jsonlists import reply_error
from webcrawl.page import Page

_CAUSES = {Gate.CAPTCHA: Cause.REFUSED, Gate.LOGIN: Cause.REFUSED, Gate.MAINTENANCE: Cause.PASSING}


def check_reply(page: Page) -> None:
    if error := reply_error(page):
        raise Trouble(Cause.PASSING, f"the reply says that it failed: {error}")


def check_gate(gate: Gate | None) -> None:
    if gate in _CAUSES:
        way_out = "; log in with a browser, and give its request as -a curl=FILE" if gate is Gate.LOGIN else ""
        raise Trouble(_CAUSES[gate], f"the page shows {gate}{way_out}")
