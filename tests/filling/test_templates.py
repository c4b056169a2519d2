from webcrawl.filling import Filler, Known
from webcrawl.page import Page


def test_a_sites_ending_is_taken_off_a_heading_once():
    names = ["Blue Harbour", "Long Winter", "Paper Birds", "The Paris Review"]
    pages = [
        Page(f"<h1>{name} Review</h1><p>Price: ${10 + n}</p>", f"http://books.example/{n}")
        for n, name in enumerate(names)
    ]
    known = Known.of(["title", "price"], [["Blue Harbour", "$10"], ["Long Winter", "$11"]])
    assert [entity.name for entity in Filler(known).fill(pages)] == names
