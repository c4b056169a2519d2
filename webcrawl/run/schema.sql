-- The state of a crawl. Times are seconds since 1970; a walk is one run's way through the lists, and runs count from 1.

-- One row for each start URL.
CREATE TABLE sites (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,  -- a digest of the first request
    url TEXT NOT NULL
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
    status TEXT NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'taken', 'done')),
    UNIQUE (site, key)
);
CREATE INDEX queues ON tasks (host, priority DESC, id) WHERE status = 'queued';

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
    fingerprint TEXT NOT NULL,  -- a digest of its cells, less what shifts by itself
    fields TEXT NOT NULL,  -- JSON
    walk INTEGER NOT NULL,  -- the last that met it
    PRIMARY KEY (site, id)
) WITHOUT ROWID;
CREATE INDEX rows_by_name ON rows (site, name, fingerprint);

-- The last form of each item that went to the outbox.
CREATE TABLE delivered (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (site, id)
) WITHOUT ROWID;

-- Items that are committed, but not yet known to be safe in every feed.
CREATE TABLE outbox (
    place INTEGER PRIMARY KEY AUTOINCREMENT,
    line BLOB NOT NULL
);
