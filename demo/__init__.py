"""Sample sites, and a tour of webcrawl on them."""
