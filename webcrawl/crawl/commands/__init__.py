"""The commands of `scrapy` that we replace."""
