"""What is new since the last run: row identity, list walks, health, threads, stories and entities."""
