"""What a site's notices give: any text at all, and any values."""

from webcrawl.dom.attachments import attachments_in
from webcrawl.dom.content import content_of, title_of
from webcrawl.items import Status
from webcrawl.text.dates import find_dates
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site
from webcrawl.tracking.visit import Visit

MANY = 3  # notices in a row
_MAX_BYLINE = 60  # characters


def note_text(visit: Visit) -> None:
    """Count the notices in a row that have nothing but a title and a byline."""
    page, memory = visit.page, visit.site.memory
    headings = [title_of(page) or "", *("".join(map(str, node.itertext())) for node in page.tree.iter("h1", "h2"))]
    lines = (line for line in content_of(page).splitlines() if not any(line in heading for heading in headings))
    has_text = any(len(line) > _MAX_BYLINE or not find_dates(line) for line in lines)
    memory.textless = 0 if has_text or any(one.is_own for one in attachments_in(page)) else memory.textless + 1


def report_yield(site: Site, *, fills: bool) -> None:
    """These alarms stay for as long as their cause does."""
    if site.alarms:
        return
    if site.memory.textless >= MANY:
        reason = (
            f"its last {site.memory.textless} notices have a title and no text, as when that is a picture or a script's"
        )
        site.alarm(Status.INCOMPLETE, reason, Action.FIND_TEXT)
    elif fills and site.memory.gives_values is False:
        site.alarm(Status.INCOMPLETE, "its pages give no value for the columns of known", Action.ADD_KNOWN)
    elif fills and site.memory.lacks_names:
        site.alarm(Status.INCOMPLETE, "its notices give values, but not the first column of known", Action.ADD_KNOWN)
