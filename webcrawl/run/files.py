"""The attachments that a crawl keeps, beside its state."""

import re
from pathlib import Path

from webcrawl.errors import writing

FOLDER = "attachments"

_MAX_STEM = 60  # characters, so that a Chinese name fits in 255 bytes
_UNSAFE = re.compile(r"[^\w()（）-]+")


def keep_file(state: Path, item_id: str, name: str, extension: str, body: bytes) -> Path:
    """Of the site's `name` only letters and digits are used, after the id, so it names no other place or device."""
    stem = _UNSAFE.sub("_", name.removesuffix(f".{extension}")).strip("_")[:_MAX_STEM]
    path = state / FOLDER / f"{item_id}{stem and '-'}{stem}.{_UNSAFE.sub('', extension) or 'bin'}"
    draft = path.with_suffix(".part")
    with writing(path):
        path.parent.mkdir(exist_ok=True)
        draft.write_bytes(body)
        draft.replace(path)
    return path
