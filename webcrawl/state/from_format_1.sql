-- From format 1 to format 2, which schema.sql describes.

ALTER TABLE runs RENAME COLUMN walk TO run;
ALTER TABLE history RENAME COLUMN walk TO run;
ALTER TABLE rows RENAME COLUMN walk TO run;
ALTER TABLE threads RENAME COLUMN walk TO run;
ALTER TABLE threads RENAME COLUMN mark TO fingerprint;
ALTER TABLE threads ADD COLUMN posts TEXT NOT NULL DEFAULT '';

ALTER TABLE rows ADD COLUMN handles TEXT NOT NULL DEFAULT 'null';
ALTER TABLE rows ADD COLUMN detail TEXT;
ALTER TABLE rows ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rows ADD COLUMN opens TEXT;
UPDATE rows SET detail = link;
UPDATE rows SET detail = tasks.url FROM tasks WHERE tasks.site = rows.site AND tasks.parent = rows.id AND link IS NOT NULL;
CREATE TABLE row_keys (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    key TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (site, key, id)
) WITHOUT ROWID;

ALTER TABLE rests RENAME TO pauses;
ALTER TABLE marks RENAME TO aliases;
ALTER TABLE aliases RENAME COLUMN mark TO alias;

DROP INDEX fleeting;
ALTER TABLE tasks RENAME COLUMN fleeting TO transient;
ALTER TABLE tasks RENAME COLUMN born TO first_seen;
CREATE INDEX transient ON tasks (site) WHERE transient;

CREATE TABLE notices (
    id INTEGER PRIMARY KEY,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    key TEXT NOT NULL,
    host TEXT NOT NULL,
    text TEXT NOT NULL,
    wording TEXT NOT NULL,
    size INTEGER NOT NULL,
    has_title INTEGER NOT NULL,
    layout TEXT NOT NULL,
    files TEXT NOT NULL,
    lines TEXT NOT NULL,
    UNIQUE (site, key)
);
CREATE INDEX notices_of_site ON notices (site);

ALTER TABLE held_pages ADD COLUMN style_sheets TEXT NOT NULL DEFAULT '{}';
ALTER TABLE fill_pages ADD COLUMN style_sheets BLOB;
ALTER TABLE fill_pages ADD COLUMN mentions TEXT;
ALTER TABLE fill_pages ADD COLUMN lesson TEXT;
ALTER TABLE fill_pages ADD COLUMN refused INTEGER NOT NULL DEFAULT 0;
ALTER TABLE fill_pages ADD COLUMN wording TEXT;
CREATE TABLE fill_sites (
    site INTEGER PRIMARY KEY REFERENCES sites ON DELETE CASCADE,
    name TEXT,
    constants TEXT NOT NULL
);
ALTER TABLE fill_table ADD COLUMN unmatched TEXT NOT NULL DEFAULT '[]';
CREATE TABLE linked_files (
    path TEXT NOT NULL,
    url TEXT NOT NULL,
    text TEXT NOT NULL,
    fetched REAL NOT NULL,
    PRIMARY KEY (path, url)
);

CREATE TABLE fill_entities (
    id TEXT NOT NULL,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    columns TEXT NOT NULL,
    url TEXT NOT NULL,
    basis TEXT NOT NULL,
    PRIMARY KEY (site, id)
) WITHOUT ROWID;
CREATE INDEX fill_entities_by_id ON fill_entities (id);

-- A kept reply lacks the headers that page its list, so it is fetched whole once more.
ALTER TABLE validators ADD COLUMN paging TEXT NOT NULL DEFAULT '{}';
DELETE FROM validators WHERE body IS NOT NULL AND content_type LIKE '%json%';

CREATE TABLE attachment_links (
    id INTEGER PRIMARY KEY,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    file TEXT NOT NULL,
    record TEXT NOT NULL,
    UNIQUE (site, file, record)
);
CREATE TABLE attachment_pages (
    page TEXT PRIMARY KEY,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    file TEXT NOT NULL
) WITHOUT ROWID;
