"""News: a story's headline, date, body and related links, and the links that lead to stories."""

from webcrawl.news.article import Article, find_article

__all__ = ["Article", "find_article"]
