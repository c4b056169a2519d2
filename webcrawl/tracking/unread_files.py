"""The attachments that were not read, which matter where their notices gave no value."""

from collections import defaultdict
from dataclasses import asdict, dataclass

from webcrawl.items import Status
from webcrawl.page import Page
from webcrawl.scripting.downloads import downloads_of
from webcrawl.state.frontier import Task
from webcrawl.tracking.actions import Action
from webcrawl.tracking.site import Site

MAX_REMEMBERED = 200  # of one site, the latest


@dataclass
class UnreadFile:
    record: str  # the id of its notice's row
    url: str
    reason: str
    action: str  # the name of an `Action`
    is_told: bool = False


def note_file(site: Site, task: Task, page: Page) -> None:
    """After an attachment or a notice has come. The notice may itself be a document."""
    if page.problems and (task.is_attachment or page.extension):
        note_failure(site, task, page.problems[0], Action.READ_FILES_BY_HAND)
    else:
        site.memory.unread_files.pop(str(task.id), None)


def note_failure(site: Site, task: Task, reason: str, action: Action) -> None:
    if task.parent:
        _remember(site, str(task.id), UnreadFile(task.parent, task.fetch.url, reason, action.name))


def note_links(site: Site, page: Page, record: str, *, are_read: bool) -> None:
    """After a notice has come, for its attachments that will not be asked for."""
    own = [one.fetch for one in downloads_of(page) if one.is_own]
    if not are_read and (fetch := next(filter(None, own), None)):
        _remember(site, record, UnreadFile(record, fetch.url, "attachments=list", Action.READ_ATTACHMENTS.name))
    elif not all(own):
        reason = "it opens by a script that could not be followed"
        _remember(site, record, UnreadFile(record, page.url, reason, Action.READ_FILES_BY_HAND.name))
    else:
        site.memory.unread_files.pop(record, None)


def _remember(site: Site, key: str, file: UnreadFile) -> None:
    files = site.memory.unread_files
    files[key] = asdict(file) | {"is_told": key in files and files[key]["is_told"]}
    if len(files) > MAX_REMEMBERED:
        del files[next(iter(files))]


def report_unread_files(site: Site) -> None:
    """One alarm for each thing that the user can do."""
    by_action: defaultdict[str, list[UnreadFile]] = defaultdict(list)
    for saved in site.memory.unread_files.values():
        if _is_missed(file := UnreadFile(**saved), site.memory.valueless):
            by_action[file.action].append(file)
            saved["is_told"] = True
    for action, files in by_action.items():
        count, latest = len({file.record for file in files}), files[-1]
        reason = f"{count} of its notices lacked values and had an attachment that was not read ({latest.reason})"
        site.alarm(Status.INCOMPLETE, f"{reason}: {latest.url}", Action[action])


def _is_missed(file: UnreadFile, valueless: dict[str, bool]) -> bool:
    """It is told once, and again for as long as no later notice has given values."""
    return file.record in valueless and (valueless[file.record] or not file.is_told)
