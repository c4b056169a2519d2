"""The Scrapy components that fetch for every spider."""
