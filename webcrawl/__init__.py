"""Crawl lists, forums and news to clean JSON lines, with no selectors."""

from pathlib import Path

__version__ = "0.1.0"

# In a checkout, spiders/, pipelines/ and settings/ lie beside this package, yet are imported as parts of it.
_root = Path(__file__).parent.parent
if (_root / "scrapy.cfg").is_file():
    __path__.append(str(_root))
