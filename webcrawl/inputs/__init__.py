"""What users type and save: arguments, cURL, spreadsheets and saved pages."""
