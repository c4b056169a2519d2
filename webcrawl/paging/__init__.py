"""Paging: the request that fetches the next page of a list, found without a browser."""
