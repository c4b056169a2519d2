"""Focused crawling. BINGO! (Theobald, Siersdorfer, Sizov) says what is on a topic; a scorer, which link is next."""
