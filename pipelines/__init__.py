"""The stages: item pipelines that turn each page into items."""
