"""Sample sites, made up for the demo and the tests."""
