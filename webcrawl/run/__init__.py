"""A run, and the way of its pages through the stages. It needs no Scrapy, so `extract` shares it."""
