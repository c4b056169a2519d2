"""Table extraction."""
