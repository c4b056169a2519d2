-- The state of a crawl, in the format that migrations.py numbers. Times are seconds since 1970.
-- Runs are numbered from 1.

CREATE TABLE runs (
    run INTEGER PRIMARY KEY,
    started REAL NOT NULL
);

-- One row for each start URL of each spider.
CREATE TABLE sites (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,  -- a digest of the spider's name and the first request
    url TEXT NOT NULL,
    memory TEXT NOT NULL DEFAULT '{}'  -- JSON: the fields of Memory in sites.py
);

-- Each site's item at the end of each run.
CREATE TABLE history (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    run INTEGER NOT NULL REFERENCES runs,
    status TEXT NOT NULL,
    reason TEXT,
    pages INTEGER NOT NULL,
    new INTEGER NOT NULL,
    PRIMARY KEY (site, run)
);

-- The frontier: every request that was found, whether it has been made or not.
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    key TEXT NOT NULL,  -- a digest of the request, less its tokens
    host TEXT NOT NULL,
    kind TEXT NOT NULL,
    method TEXT NOT NULL,
    url TEXT NOT NULL,
    body TEXT NOT NULL,
    headers TEXT NOT NULL,  -- JSON; never the user's cookies
    memo TEXT NOT NULL,  -- JSON
    source TEXT,  -- the URL of the page that led here; null if the user gave the request
    parent TEXT,  -- the id of the record that led here
    priority REAL NOT NULL,
    transient INTEGER NOT NULL,  -- it belongs to one run, and is forgotten when made or when the next run begins
    first_seen REAL,  -- when the page appeared, from which its rechecks are timed; null if it has none
    failures INTEGER NOT NULL DEFAULT 0,  -- the runs in a row in which it failed
    was_read INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'taken', 'done')),
    due REAL,  -- when a done task is queued again
    UNIQUE (site, key)
);
CREATE INDEX transient ON tasks (site) WHERE transient;
CREATE INDEX queues ON tasks (host, priority DESC, id) WHERE status = 'queued';
CREATE INDEX unfinished ON tasks (site, status, host) WHERE status != 'done';
CREATE INDEX rechecks ON tasks (site, due) WHERE due IS NOT NULL;

-- What a conditional request needs.
CREATE TABLE validators (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    key TEXT NOT NULL,  -- a digest of the request, less its tokens
    headers TEXT NOT NULL,  -- JSON
    content_type TEXT NOT NULL,
    body BLOB,  -- compressed with zlib; only for pages that must be read again although unchanged
    paging TEXT NOT NULL DEFAULT '{}',  -- JSON: the headers of that reply that page a list
    PRIMARY KEY (site, key)
);

-- Hosts that asked for a pause longer than a run waits.
CREATE TABLE pauses (
    host TEXT PRIMARY KEY,
    until REAL NOT NULL
);

-- The sites' own style sheets and scripts.
CREATE TABLE linked_files (
    path TEXT NOT NULL,  -- its URL without the query
    url TEXT NOT NULL,
    text TEXT NOT NULL,  -- of a sheet, the part that bears on what is shown; empty if it could not be had
    fetched REAL NOT NULL,
    PRIMARY KEY (path, url)
);

-- What was inferred for each template.
CREATE TABLE wrappers (
    id INTEGER PRIMARY KEY,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    format TEXT NOT NULL CHECK (format IN ('html', 'json')),
    wrapper TEXT NOT NULL,  -- JSON
    key_column TEXT  -- the column that names a row, if there is one
);
CREATE INDEX wrappers_of_site ON wrappers (site);

-- Every row of a list that was seen.
CREATE TABLE rows (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    id TEXT NOT NULL,  -- of its record
    name TEXT NOT NULL,  -- a digest of its link, or else of its key; parcels may share one
    label TEXT NOT NULL,  -- a digest of its title, by which it is found when its link has changed
    fingerprint TEXT NOT NULL,  -- a digest of its cells when they last really changed
    link TEXT,
    fields TEXT NOT NULL,  -- JSON
    run INTEGER NOT NULL,  -- the last that met it
    handles TEXT NOT NULL DEFAULT 'null',  -- JSON: see wrappers/handles.py; null if it was last met in format 1
    detail TEXT,  -- what names its detail page: its first link, or its id where links are perishable
    place INTEGER NOT NULL DEFAULT 0,  -- how many rows were known before it, which keeps twins in order
    opens TEXT,  -- if a script opens it: the shapes of its link and of its request, a line each
    PRIMARY KEY (site, id)
) WITHOUT ROWID;
CREATE INDEX rows_by_name ON rows (site, name, fingerprint);
CREATE INDEX rows_by_label ON rows (site, label);

-- What each detail page and story was like when it was last taken for true.
CREATE TABLE notices (
    id INTEGER PRIMARY KEY,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    key TEXT NOT NULL,  -- a digest of the request, less its tokens
    host TEXT NOT NULL,
    text TEXT NOT NULL,  -- a digest of its title, its text and the addresses of its files
    wording TEXT NOT NULL,  -- a digest of its opening, less the numbers
    size INTEGER NOT NULL,  -- of its text, in bytes
    has_title INTEGER NOT NULL,  -- it showed that of its row or link
    layout TEXT NOT NULL,  -- digests of its kinds of element
    files TEXT NOT NULL,  -- digests of the addresses of its attachments, pictures and frames
    lines TEXT NOT NULL,  -- digests of the first and last lines of its text
    UNIQUE (site, key)
);
CREATE INDEX notices_of_site ON notices (site);

-- The rows whose notices link to each attachment.
CREATE TABLE attachment_links (
    id INTEGER PRIMARY KEY,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    file TEXT NOT NULL,  -- a digest of the request, less its tokens
    record TEXT NOT NULL,  -- the id of the row
    UNIQUE (site, file, record)
);

-- The pages that each attachment gave: its own, and one for each member of a zip file.
CREATE TABLE attachment_pages (
    page TEXT PRIMARY KEY,  -- the id of its item
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    file TEXT NOT NULL  -- as in attachment_links
) WITHOUT ROWID;

-- Further ways to find a row again.
CREATE TABLE row_keys (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    key TEXT NOT NULL,  -- a digest of a part of its link, its handle, its cells or its date
    id TEXT NOT NULL,
    PRIMARY KEY (site, key, id)
) WITHOUT ROWID;

-- Every thread of a forum that was seen.
CREATE TABLE threads (
    id TEXT PRIMARY KEY,  -- of its item
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,  -- a digest of what its row says that only a new post changes
    updated TEXT,  -- the row's date, unless that is relative
    resume TEXT,  -- the URL of its last page that was read
    run INTEGER NOT NULL,  -- the last that met it
    seen TEXT NOT NULL,  -- the day of that run
    posts TEXT NOT NULL DEFAULT ''  -- a digest of each post that `resume` showed, with spaces between
) WITHOUT ROWID;

-- The ids of posts and stories that have no one key of their own.
CREATE TABLE aliases (
    alias TEXT PRIMARY KEY,  -- a digest of something that names the item
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    id TEXT NOT NULL
) WITHOUT ROWID;

-- The link graph of a focused crawl. A node is a URL's place among all of them, from 0.
CREATE TABLE graph_urls (
    first INTEGER PRIMARY KEY,  -- the node of its first URL
    count INTEGER NOT NULL,
    urls TEXT NOT NULL  -- one a line
);

-- Each page that a focused crawl read, as the arrays of focus/reading.py in little-endian 32-bit integers.
CREATE TABLE graph_pages (
    id INTEGER PRIMARY KEY,
    node INTEGER NOT NULL,
    terms BLOB,  -- null, like the rest, for a dead link
    counts BLOB,
    lead BLOB,
    targets BLOB,
    contexts BLOB
);

-- The first pages of a focused crawl, until the model is good enough to label them.
CREATE TABLE held_pages (
    node INTEGER NOT NULL,
    site INTEGER NOT NULL,
    url TEXT NOT NULL,
    fetched TEXT NOT NULL,  -- ISO
    encoding TEXT NOT NULL,
    content_type TEXT NOT NULL,
    text BLOB NOT NULL,  -- UTF-8, compressed with zlib
    style_sheets TEXT NOT NULL DEFAULT '{}'  -- JSON: the rules of each, by its URL
);

-- The lists of names of every page, for set expansion.
CREATE TABLE name_lists (
    key TEXT PRIMARY KEY,  -- a digest of its names and its pool
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    url TEXT NOT NULL,
    header TEXT NOT NULL,
    pool TEXT NOT NULL,  -- lists with the same, unless that is empty, are parts of one
    names TEXT NOT NULL,  -- one a line
    linked BLOB NOT NULL  -- a byte for each name: 1 if it is a link
);

-- The members that each set had when the last run ended.
CREATE TABLE sets (
    name TEXT PRIMARY KEY,
    members TEXT NOT NULL  -- JSON
);

-- Each page, and each row of a list, that entities are filled from.
CREATE TABLE fill_pages (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,  -- the id of its item
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    host TEXT NOT NULL,
    url TEXT NOT NULL,
    record TEXT,  -- the id of the row that it is, or that led to it
    is_row INTEGER NOT NULL,
    fetched TEXT NOT NULL,  -- ISO
    content BLOB NOT NULL,  -- its text, or its fields as JSON; UTF-8, compressed with zlib
    words BLOB NOT NULL,  -- the letters and digits of its heading, a NUL, and those of its text; stored likewise
    evidence TEXT,  -- JSON: each entity's key and offers, as in filling/merging.py; null until it is read
    style_sheets BLOB,  -- JSON, compressed with zlib: the rules of each, by its URL; null if it has none
    mentions TEXT,  -- JSON: each known row that it names, and how well; null until this content is searched
    lesson TEXT,  -- a digest of the model that read it; null until this content is read
    refused INTEGER NOT NULL DEFAULT 0,  -- it could not be read, and a run has said so
    wording TEXT  -- JSON: its kind, day and clauses, as in filling/wording.py; null until it is read
);

-- Each entity, under every site that has a page or a row about it.
CREATE TABLE fill_entities (
    id TEXT NOT NULL,  -- of its item
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    columns TEXT NOT NULL,  -- JSON: those that it has a value for
    url TEXT NOT NULL,  -- of its item
    basis TEXT NOT NULL,  -- a digest of the notices and the typed rows that it was made from
    PRIMARY KEY (site, id)
) WITHOUT ROWID;
CREATE INDEX fill_entities_by_id ON fill_entities (id);

-- What the user has said of each site that entities are filled from, for the runs that leave the site out.
CREATE TABLE fill_sites (
    site INTEGER PRIMARY KEY REFERENCES sites ON DELETE CASCADE,
    name TEXT,
    constants TEXT NOT NULL  -- JSON: by the name of a column of the user's table, its value for the whole site
);

-- A digest of the user's table and rules when the pages were read.
CREATE TABLE fill_table (
    id INTEGER PRIMARY KEY,
    asked TEXT NOT NULL,
    unmatched TEXT NOT NULL DEFAULT '[]'  -- JSON: a remark for each known row that has no one entity
);

-- The last form of each item that went to the outbox.
CREATE TABLE delivered (
    id TEXT PRIMARY KEY,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    fingerprint TEXT NOT NULL
) WITHOUT ROWID;

-- Items that are committed, but not yet known to be safe in every feed.
CREATE TABLE outbox (
    place INTEGER PRIMARY KEY AUTOINCREMENT,
    line BLOB NOT NULL
);

-- The JSON lines feeds of runs that did not end well, and of the present one.
CREATE TABLE feeds (
    id INTEGER PRIMARY KEY,
    number INTEGER NOT NULL,  -- its place among the run's feeds
    path TEXT,  -- null unless it is a regular file
    inode TEXT,
    size INTEGER NOT NULL,  -- what lies beyond may hold lines of the outbox
    written INTEGER NOT NULL  -- the place in the outbox up to which it was written
);

-- The same for archives.
CREATE TABLE archives (
    path TEXT PRIMARY KEY,
    size INTEGER NOT NULL  -- what lies beyond may be a torn record
);
