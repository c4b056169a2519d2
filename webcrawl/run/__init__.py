"""One run, of a spider or of `extract`: its arguments, its state and the way of its items. No Scrapy here."""
