"""One request's way: robots.txt, guards, credentials, retries, and from a response to a page."""
