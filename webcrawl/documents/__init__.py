"""PDF, Word, Excel and zip files, each turned into pages."""

from webcrawl.documents.reading import Document, Part, read_document

__all__ = ["Document", "Part", "read_document"]
