"""JSON lines, CSV and WARC files, written exactly once and read back."""
