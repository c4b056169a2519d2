"""PDF, Word, Excel and zip files, each turned into pages."""

from webcrawl.documents.reading import Document, Part, is_document, read_document

__all__ = ["Document", "Part", "is_document", "read_document"]
