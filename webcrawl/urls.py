"""Resolving links as a browser does, and telling when two URLs name one page."""

import re
from urllib.parse import quote

from ada_url import join_url

from webcrawl.words import words

_SESSION = frozenset(words("parameters", "session"))
_SESSION_IF_RANDOM = frozenset(words("parameters", "session_if_random"))
_CACHE_BUSTERS = frozenset(words("parameters", "cache_busters"))
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w%.+=-]{20,}")
_CLOCK_OR_FRACTION = re.compile(r"1\d{12}|0\.\d{8,}")
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*|/\([SAF]\([\w()-]+\)\)(?=/)", re.IGNORECASE)
_NAMING_PART = re.compile(r"(?<==)[^&]*|(?<![\w%.-])(?:(?=[\w%.-]*\d)[\w%.-]+|[\w%-]+(?=(?:\.\w+|/)?$))")
_DOCUMENT = re.compile(rf"\.(?:{'|'.join(words('content', 'documents'))})(?:$|[?&#;])", re.IGNORECASE)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


def resolve(base: str, href: str, encoding: str = "utf-8") -> str | None:
    """The absolute form of a link, or None if its scheme is not http(s). A malformed link raises ValueError.

    Browsers write a query in the encoding of the page that holds the link, and GBK sites rely on that.
    """
    if encoding != "utf-8" and "?" in href and not href.isascii():
        path, _, query = href.partition("?")
        href = f"{path}?{_NON_ASCII.sub(lambda run: quote(run[0], encoding=encoding, errors='replace'), query)}"
    url: str = join_url(base, href)
    beside_saved_page = url.startswith("file:") and base.startswith("file:")
    return url if beside_saved_page or url.startswith(("http://", "https://")) else None


def host_of(url: str) -> str:
    """The host of a resolved URL, with its port: the unit of politeness and of wrappers."""
    return url.split("/", 3)[2].rpartition("@")[2]


def origin_of(url: str) -> str:
    return f"{url.partition(':')[0]}://{host_of(url)}"


def with_origin(text: str, hosts: list[str], origin: str) -> str:
    """The text with `origin` in place of these hosts, whatever their scheme, and with or without www."""
    if not hosts:
        return text
    host = f"(?:{'|'.join(re.escape(host.removeprefix('www.')) for host in hosts)})(?![\\w:-]|\\.\\w)"
    text = re.sub(rf"https?://(?:www\.)?{host}", origin, text)
    return re.sub(rf"^{host}(?=[/ ])", host_of(origin).removeprefix("www."), text)  # as a thread's key has it


def host_or_folder(url: str) -> str:
    """Saved files have no host, so those of one folder are one site."""
    return host_of(url) or folder_of(url)


def is_same_site(url: str, other: str) -> bool:
    return host_of(url).removeprefix("www.") == host_of(other).removeprefix("www.")


def is_within(url: str, home: str) -> bool:
    """Whether a URL is on the host of `home`, less its www, or on one under that."""
    host, own = host_of(url), host_of(home).removeprefix("www.")
    return host == own or host.endswith(f".{own}")


def is_document(text: str) -> bool:
    """Whether a URL or a link's text names a file to download."""
    return bool(_DOCUMENT.search(text))


def is_token(name: str, value: str) -> bool:
    """Whether a URL parameter or form field belongs to the visit, and says nothing of which page is meant."""
    name = name.lower()
    return (
        name in _SESSION
        or (name in _SESSION_IF_RANDOM and bool(_RANDOM.fullmatch(value)))
        or (name in _CACHE_BUSTERS and bool(_CLOCK_OR_FRACTION.fullmatch(value)))
    )


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def without_query(url: str) -> str:
    """Up to the end of its path."""
    return without_fragment(url).partition("?")[0]


def folder_of(url: str) -> str:
    """Up to its last slash, which is left out."""
    return url.rpartition("/")[0]


def without_anchor(url: str) -> str:
    """Without its fragment, unless that is a script's route."""
    page, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) else page


def without_tokens(url: str) -> str:
    """The URL as it would be on any visit: no session tokens, and no fragment unless that is a script's route."""
    url, sign, route = without_anchor(url).partition("#")
    path, _, query = url.partition("?")
    if ";" in path or "(" in path:
        path = _PATH_SESSION.sub("", path)
    query = query and "&".join(pair for pair in query.split("&") if pair and not is_token(*pair.partition("=")[::2]))
    return path + (query and f"?{query}") + sign + route


def link_shape(link: str | None) -> str:
    """What the links of one site's notices have in common: the link less its numbers, values and last name."""
    return _NAMING_PART.sub("", without_tokens(link or ""))
