"""A reply that says "error" inside HTTP 200."""

from webcrawl.dom.json_values import Json, json_of, leaves, whole_number
from webcrawl.page import Page
from webcrawl.words import pattern


def reply_error(page: Page) -> str | None:
    """What the reply says went wrong, if it says so. A reply with data is believed, whatever its code."""
    data = json_of(page)
    if not isinstance(data, dict):
        return None
    envelope = {
        key: value for key, value in data.items() if any(_is(kind, key) for kind in ("outcome", "error", "message"))
    }
    filled = [value for _, value in leaves({k: v for k, v in data.items() if k not in envelope}) if value]
    if len(filled) > 4 or any(isinstance(value, list) for value in filled):
        return None
    said = " ".join(str(value) for key, value in envelope.items() if _is("message", key) and value)
    if pattern("gates", "nothing").search(said.lower()) or _is("fine", said):
        return None
    signs = [f"{key} {value}" for key, value in envelope.items() if _is_bad(key, value, alone=not filled)]
    usual = page.request.memo.get("outcome", {}) if page.request else {}
    signs = signs or [f"{key} {value}" for key, value in outcome_of(page).items() if usual.get(key, value) != value]
    if not signs and _says_failure(said.lower()):
        return said[:200]
    return " ".join([*signs, said]).strip()[:200] if signs else None


def outcome_of(page: Page) -> dict[str, str]:
    """The reply's own codes for how it went. A later reply with no data and other codes has failed."""
    data = json_of(page)
    codes = data.items() if isinstance(data, dict) else ()
    return {key: str(value) for key, value in codes if _is("outcome", key) and isinstance(value, str | bool)}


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
    if value is False or _is("failed", str(value)):
        return True
    number = whole_number(str(value).lstrip("-"))
    return number is not None and (str(value)[0] == "-" or 400 <= number < 600 or (alone and number not in (0, 1, 200)))
