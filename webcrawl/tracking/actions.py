"""What the user should do about a site."""

from enum import StrEnum

from webcrawl.items import Status


class Action(StrEnum):
    NOTHING = "Nothing needs doing."
    WAIT = "Wait: the next run tries again. If this lasts for three nights, open the site in a browser."
    FIND_ADDRESS = "Find the page's new address, and put it in place of the old one. Keep the site's name."
    GIVE_ROWS = "Open the page. If it shows a list, name its rows with `rows`; `webcrawl inspect URL` offers selectors."
    GIVE_NEXT = "Name the next page's link or parameter with `next`, or copy its request as cURL and give `curl`."
    NARROW_SEARCH = "If the site shows no more, narrow its search. Else name the next link or parameter with `next`."
    CHECK_COLUMNS = "Compare the newest rows with the site, to see that each column still holds what it did."
    INSTALL_BROWSER = (
        "Install Chromium and 'webcrawl[browser]', or copy the request for the rows as cURL and give `curl`."
    )
    ASK_SITE = "The site refuses crawlers. Raise DOWNLOAD_DELAY, or ask its owner for access."
    LOG_IN = "Log in with a browser, copy the page's request as cURL, and give it as `curl`."
    FIX_REQUEST = "Correct the request that you gave as `curl`."
    CHECK_LINKS = (
        "Open a few of the site's links in a browser. If they work there, copy the request as cURL for `curl`."
    )
    FIND_TEXT = "Open a notice in a browser. If a script shows its text, put `always` in the site's `render` column."
    ADD_KNOWN = "Open one of its notices. If that has the values, type them into `known` as one more row."
    GIVE_CERTIFICATE = (
        "Save the certificate of the site's issuer from a browser, and name that file in the site's `tls` column."
    )
    ALLOW_LEGACY_TLS = "Write legacy in the site's `tls` column, to allow old protocols and ciphers for it alone."
    AWAIT_CERTIFICATE = "Check this machine's clock. If it is right, ask the site's owner to renew its certificate."
    USE_CERTIFIED_HOST = "Open the site in a browser, and use the host name that its certificate is for."
    COPY_DETAIL = (
        "Click a row in a browser, copy the request for its notice as cURL, and give it as the second request in "
        "`curl`. If this crawl had no browser, install Chromium and 'webcrawl[browser]' first."
    )
    READ_ATTACHMENTS = "Give `attachments=read`: the values may be in the notices' attachments."
    ASK_FOR_FILES = "Crawlers may not fetch these attachments. Open them in a browser, or ask the site's owner."
    READ_FILES_BY_HAND = "Open the attachment in a browser and read its values there: webcrawl cannot read it."
    FIND_VALUES = (
        "Open its newest notice in a browser, to see where the values are now. If a script shows them, put `always` "
        "in the site's `render` column; if they are in its text, type them into `known` as one more row."
    )
    READ_BY_HAND = "Open the pages that are named in a browser: webcrawl cannot read them."


# Where an alarm names none
USUAL_ACTIONS = {
    Status.BLOCKED: Action.ASK_SITE,
    Status.DOWN: Action.WAIT,
    Status.NEEDS_BROWSER: Action.INSTALL_BROWSER,
    Status.EMPTY: Action.GIVE_ROWS,
    Status.LAYOUT_CHANGED: Action.CHECK_COLUMNS,
    Status.INCOMPLETE: Action.WAIT,
}
