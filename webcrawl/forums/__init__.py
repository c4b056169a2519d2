"""Forums: the threads of a board and the posts of a thread, by repeated structure and an ontology.

After Liu Jiyong and Qu Wenlong's attribute-oriented forum extraction. The paper finds repeats with a suffix tree of
tags; we use the regions of webcrawl.wrappers, which allow optional parts.
"""

from webcrawl.forums.addresses import thread_key
from webcrawl.forums.boards import Thread, find_threads
from webcrawl.forums.indexes import find_boards
from webcrawl.forums.posts import Post, find_posts

__all__ = ["Post", "Thread", "find_boards", "find_posts", "find_threads", "thread_key"]
