"""PDF and Word documents, as pages of their text."""

import logging
import zipfile
from dataclasses import dataclass
from html import escape
from io import BytesIO
from itertools import islice
from typing import TYPE_CHECKING

from webcrawl.errors import PageError

if TYPE_CHECKING:
    from pypdf import PageObject


MAX_PDF_PAGES = 30  # that are read; they tell a topic well enough
MAX_UNPACKED = 128 * 1024 * 1024

_MAX_TITLE = 100  # characters of the first paragraph, where it stands in for a title


@dataclass(frozen=True)
class Part:
    name: str  # the path of a zip's member; empty for a plain file
    html: str


@dataclass(frozen=True)
class Document:
    extension: str  # without the dot
    parts: list[Part]
    problems: list[str]  # a sentence for each thing that was not read


def read_document(body: bytes, content_type: str = "") -> Document | None:
    """None for an ordinary page, JSON or an image. Never raises: what cannot be read is in `problems`."""
    if not body.startswith((b"%PDF-", b"PK\x03\x04")):
        return None
    extension = "pdf" if body.startswith(b"%PDF-") else "docx"
    try:
        html = _as_html(body)
    except PageError as error:
        return Document(extension, [], [str(error)])
    return Document(extension, [Part("", html)], []) if html else Document(extension, [], ["it has no text"])


def _as_html(body: bytes) -> str | None:
    """None if the bytes are neither PDF nor .docx."""
    if not body.startswith((b"%PDF-", b"PK\x03\x04")):
        return None
    try:
        title, paragraphs, links = _pdf(body) if body.startswith(b"%PDF-") else _word(body)
    except PageError:
        raise
    except Exception as error:  # neither library says what a damaged file raises
        raise PageError(f"the document cannot be read ({error!r})") from error
    if not paragraphs:
        return None
    parts = [*(f"<p>{escape(text)}</p>" for text in paragraphs), *(f'<a href="{escape(link)}"></a>' for link in links)]
    return f"<title>{escape(title or paragraphs[0][:_MAX_TITLE])}</title>{''.join(parts)}"


def _pdf(body: bytes) -> tuple[str | None, list[str], list[str]]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it warns of every small flaw
    reader = PdfReader(BytesIO(body))
    pages = list(islice(reader.pages, MAX_PDF_PAGES))
    links = [link for page in pages for link in _pdf_links(page)]
    lines = [line for page in pages for line in page.extract_text().splitlines() if line.strip()]
    return reader.metadata.title if reader.metadata else None, lines, links


def _pdf_links(page: "PageObject") -> list[str]:
    notes = (note.get_object() for note in page.annotations or ())
    return [str(note["/A"]["/URI"]) for note in notes if "/A" in note and "/URI" in note["/A"]]


def _word(body: bytes) -> tuple[str | None, list[str], list[str]]:
    from docx import Document

    parts = zipfile.ZipFile(BytesIO(body)).infolist()
    if not any(part.filename == "word/document.xml" for part in parts):
        return None, [], []
    if sum(part.file_size for part in parts) > MAX_UNPACKED:
        raise PageError(f"the document unpacks to more than the limit of {MAX_UNPACKED // 2**20} MiB")
    document = Document(BytesIO(body))
    texts = (paragraph.text for paragraph in document.element.body.xpath(".//w:p"))
    links = [relation.target_ref for relation in document.part.rels.values() if relation.is_external]
    return document.core_properties.title, [text for text in texts if text.strip()], links
