"""The schema, as numbered steps. A released step never changes; `user_version` counts those applied.

Each `body` is the JSON of a model record, so a new field with a default needs no step.
"""

MIGRATIONS = (
    """
    CREATE TABLE projects (id TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE sessions (id TEXT PRIMARY KEY, body TEXT NOT NULL, controls TEXT NOT NULL DEFAULT '{}');
    CREATE TABLE entries (
        session TEXT NOT NULL,
        id INTEGER NOT NULL,
        unsettled INTEGER NOT NULL, -- an open tool call or a pending permission
        preview TEXT,               -- NULL where it is the body; first, so that a page never reads a large body
        body TEXT NOT NULL,
        UNIQUE (session, id)
    );
    CREATE INDEX unsettled_entries ON entries (session) WHERE unsettled;
    CREATE TABLE tasks (id TEXT PRIMARY KEY, key TEXT UNIQUE, body TEXT NOT NULL);
    CREATE TABLE evidence (number INTEGER PRIMARY KEY, task TEXT NOT NULL, body TEXT NOT NULL);
    CREATE INDEX evidence_by_task ON evidence (task);
    CREATE TRIGGER evidence_never_changes BEFORE UPDATE ON evidence
    BEGIN SELECT RAISE(ABORT, 'evidence is insert-only'); END;
    """,
    """
    CREATE TABLE attachments (
        id TEXT PRIMARY KEY,
        session TEXT NOT NULL,
        body TEXT NOT NULL,
        masked INTEGER NOT NULL,    -- a secret was taken out of the data
        data BLOB NOT NULL
    );
    CREATE TABLE prompts (session TEXT NOT NULL, entry INTEGER NOT NULL, UNIQUE (session, entry));
    INSERT INTO prompts
    SELECT session, id FROM entries WHERE json_extract(coalesce(preview, body), '$.role') = 'user' ORDER BY rowid;
    """,
)
