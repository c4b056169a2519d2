"""Lists that arrive as JSON: their rows, their paging and their failures."""
