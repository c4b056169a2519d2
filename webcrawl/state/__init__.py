"""All SQL: the schema, its migrations, and a small store for each group of tables."""
