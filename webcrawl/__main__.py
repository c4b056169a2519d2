"""`python -m webcrawl`."""

from webcrawl.command.main import main

main()
