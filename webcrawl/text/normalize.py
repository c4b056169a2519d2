"""The forms in which texts are shown and compared."""

import unicodedata


def squeeze(text: str) -> str:
    """The text with each run of white space as one space, and none at the ends."""
    return " ".join(text.split())


def fold(text: str) -> str:
    """The form in which texts are compared: without case, width or extra white space."""
    return squeeze(unicodedata.normalize("NFKC", text).casefold())


def byte_size(text: str) -> int:
    """The length in UTF-8, by which Chinese and English texts that say as much are about as long."""
    return len(text.encode("utf-8", "replace"))
