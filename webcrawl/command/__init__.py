"""The `webcrawl` command."""
