"""PDF and Word files, each turned into a page."""
