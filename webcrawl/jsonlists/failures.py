"""A reply that says "error" inside HTTP 200."""

from webcrawl.dom.json_values import Json, json_of, leaves, whole_number
from webcrawl.page import Page
from webcrawl.words import pattern

_MAX_VALUES = 4  # beside the envelope; a reply with more has data
_MAX_MESSAGE = 200  # characters
_ERROR_CODES = range(400, 600)
_SUCCESS_CODES = (0, 1, 200)


def reply_error(page: Page) -> str | None:
    """What the reply says went wrong, if it says so. A reply with data is believed, whatever its code."""
    data = json_of(page)
    if not isinstance(data, dict):
        return None
    envelope, payload = _envelope_and_payload(data)
    message = _message(envelope)
    if _is_data(payload) or _says_no_failure(message):
        return None
    if signs := _bad_codes(envelope, alone=not payload) or _changed_codes(page):
        return " ".join([*signs, message]).strip()[:_MAX_MESSAGE]
    return message[:_MAX_MESSAGE] if _says_failure(message.lower()) else None


def outcome_of(page: Page) -> dict[str, str]:
    """The reply's own codes for how it went. A later reply with no data and other codes has failed."""
    data = json_of(page)
    codes = data.items() if isinstance(data, dict) else ()
    return {key: str(value) for key, value in codes if _is("outcome", key) and isinstance(value, str | bool)}


def _envelope_and_payload(data: dict[str, Json]) -> tuple[dict[str, Json], list[Json]]:
    """The members that say how it went, and all the other values that are not empty."""
    kinds = ("outcome", "error", "message")
    envelope = {key: value for key, value in data.items() if any(_is(kind, key) for kind in kinds)}
    rest = {key: value for key, value in data.items() if key not in envelope}
    return envelope, [value for _, value in leaves(rest) if value]


def _is_data(payload: list[Json]) -> bool:
    return len(payload) > _MAX_VALUES or any(isinstance(value, list) for value in payload)


def _message(envelope: dict[str, Json]) -> str:
    return " ".join(str(value) for key, value in envelope.items() if _is("message", key) and value)


def _bad_codes(envelope: dict[str, Json], *, alone: bool) -> list[str]:
    return [f"{key} {value}" for key, value in envelope.items() if _is_bad(key, value, alone=alone)]


def _changed_codes(page: Page) -> list[str]:
    """Those that differ from the codes of the list's previous page."""
    usual = page.request.memo.get("outcome", {}) if page.request else {}
    return [f"{key} {value}" for key, value in outcome_of(page).items() if usual.get(key, value) != value]


def _says_no_failure(message: str) -> bool:
    """That all went well, or only that nothing was found."""
    return bool(pattern("gates", "nothing").search(message.lower())) or _is("fine", message)


def _says_failure(message: str) -> bool:
    lists = (("json", "trouble"), ("gates", "maintenance"), ("gates", "captcha"))
    return any(pattern(subject, key).search(message) for subject, key in lists)


def _is(kind: str, name: str) -> bool:
    return bool(pattern("json", kind).fullmatch(name.lower()))


def _is_bad(key: str, value: Json, *, alone: bool) -> bool:
    if _is("error", key):
        return bool(value) and str(value).lower() not in ("0", "false", "ok", "none")
    if not _is("outcome", key):
        return False
    return value is False or _is("failed", str(value)) or _is_error_number(str(value), alone=alone)


def _is_error_number(code: str, *, alone: bool) -> bool:
    """In a reply that has nothing else, any number is one but those that are known to mean success."""
    number = whole_number(code.lstrip("-"))
    if number is None:
        return False
    return code.startswith("-") or number in _ERROR_CODES or (alone and number not in _SUCCESS_CODES)
