"""What people open: spreadsheets and the report, made from the last form of a feed's items."""
