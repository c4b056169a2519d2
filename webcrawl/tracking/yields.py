"""What a site's notices give: any text at all, and any values."""

from webcrawl.dom.attachments import attachments_in
from webcrawl.dom.content import content_of, title_of
from webcrawl.items import Status, digest
from webcrawl.page import Page
from webcrawl.text.dates import find_dates
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site
from webcrawl.tracking.unread_files import MAX_REMEMBERED, report_unread_files
from webcrawl.tracking.visit import Visit

MANY = 3  # notices in a row
_MAX_BYLINE = 60  # characters


def note_text(visit: Visit, *, is_new: bool) -> None:
    """Keep the new notices in a row that have no text. One that is read again counts only if it has gained some."""
    memory, key = visit.site.memory, digest(visit.key)
    if _has_text(visit.page):
        if is_new or key in memory.textless:
            memory.textless = []
    elif is_new and key not in memory.textless:
        memory.textless = [*memory.textless, key][-MAX_REMEMBERED:]


def _has_text(page: Page) -> bool:
    """More than a title and a byline."""
    headings = [title_of(page) or "", *("".join(map(str, node.itertext())) for node in page.tree.iter("h1", "h2"))]
    lines = (line for line in content_of(page).splitlines() if not any(line in heading for heading in headings))
    has_text = any(len(line) > _MAX_BYLINE or not find_dates(line) for line in lines)
    return has_text or any(one.is_own for one in attachments_in(page))


def report_yield(site: Site, *, fills: bool) -> None:
    """These alarms stay for as long as their cause does. The one that comes nearest to the cause is told."""
    if fills and not site.alarms:
        report_unread_files(site)
    if site.alarms:
        return
    if (textless := len(site.memory.textless)) >= MANY:
        reason = f"its last {textless} notices have a title and no text, as when that is a picture or a script's"
        site.alarm(Status.INCOMPLETE, reason, Action.FIND_TEXT)
    elif fills:
        _report_values(site)


def _report_values(site: Site) -> None:
    if site.memory.gives_values is False:
        site.alarm(Status.INCOMPLETE, "its pages give no value for the columns of known", Action.ADD_KNOWN)
    elif site.memory.dry_notices:
        reason = f"its last {site.memory.dry_notices} notices give no value, though earlier ones did"
        site.alarm(Status.INCOMPLETE, reason, Action.FIND_VALUES)
    elif site.memory.lacks_names:
        site.alarm(Status.INCOMPLETE, "its notices give values, but not the first column of known", Action.ADD_KNOWN)
