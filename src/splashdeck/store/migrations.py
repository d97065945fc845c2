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
    # The search index, which `store/index.py` fills afterwards, so that a large file opens at once.
    r"""
    CREATE VIRTUAL TABLE search USING fts5 (
        words, detail = none, columnsize = 0, prefix = '1 2 3',
        tokenize = "ascii tokenchars '!""#$%&''()*+,-./:;<=>?@[\]^_`{|}~'"
    );
    CREATE TABLE session_numbers (number INTEGER PRIMARY KEY, session TEXT NOT NULL UNIQUE);
    INSERT INTO session_numbers (session) SELECT id FROM sessions ORDER BY rowid;
    CREATE TABLE unindexed (session TEXT, entry INTEGER, PRIMARY KEY (session, entry)) WITHOUT ROWID;
    INSERT INTO unindexed SELECT session, id FROM entries ORDER BY session, id;
    INSERT INTO unindexed SELECT id, 0 FROM sessions;
    CREATE TABLE erasure (stage TEXT NOT NULL, merges INTEGER NOT NULL);
    INSERT INTO erasure VALUES ('done', 0);

    CREATE TRIGGER entry_added AFTER INSERT ON entries BEGIN
        INSERT INTO unindexed VALUES (new.session, new.id) ON CONFLICT DO NOTHING;
    END;
    CREATE TRIGGER entry_changed AFTER UPDATE OF body ON entries BEGIN
        INSERT INTO unindexed VALUES (new.session, new.id) ON CONFLICT DO NOTHING;
    END;
    CREATE TRIGGER entry_deleted AFTER DELETE ON entries BEGIN
        DELETE FROM unindexed WHERE session = old.session AND entry = old.id;
        DELETE FROM search
        WHERE rowid = (SELECT (number << 32) + old.id - 1 FROM session_numbers WHERE session = old.session);
        UPDATE erasure SET stage = 'wanted';
    END;
    CREATE TRIGGER session_added AFTER INSERT ON sessions BEGIN
        INSERT INTO unindexed VALUES (new.id, 0) ON CONFLICT DO NOTHING;
    END;
    CREATE TRIGGER session_changed AFTER UPDATE OF body ON sessions
    WHEN json_extract(old.body, '$.title', '$.folder', '$.extra_folders', '$.worktree')
    IS NOT json_extract(new.body, '$.title', '$.folder', '$.extra_folders', '$.worktree') BEGIN
        INSERT INTO unindexed VALUES (new.id, 0) ON CONFLICT DO NOTHING;
    END;
    CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN
        DELETE FROM unindexed WHERE session = old.id;
        DELETE FROM search
        WHERE rowid >= (SELECT number << 32 FROM session_numbers WHERE session = old.id)
        AND rowid < (SELECT (number + 1) << 32 FROM session_numbers WHERE session = old.id);
        DELETE FROM session_numbers WHERE session = old.id;
        UPDATE erasure SET stage = 'wanted';
    END;
    """,
    """
    CREATE TABLE races (key TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE cursors (session TEXT, entry INTEGER, body TEXT NOT NULL, PRIMARY KEY (session, entry)) WITHOUT ROWID;
    CREATE TRIGGER evidence_goes_only_with_its_session BEFORE DELETE ON evidence
    WHEN EXISTS (SELECT 1 FROM tasks
        JOIN sessions ON sessions.id = json_extract(tasks.body, '$.session') WHERE tasks.id = old.task)
    BEGIN SELECT RAISE(ABORT, 'evidence is insert-only'); END;
    CREATE TABLE baselines (key TEXT NOT NULL UNIQUE, body TEXT NOT NULL);
    """,
    """
    CREATE TABLE delegations (
        id TEXT PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,   -- hashed, with the task whose worker gave it
        digest TEXT NOT NULL,       -- of the request as it was given
        body TEXT NOT NULL,
        request TEXT NOT NULL       -- redacted; last, so that a listing never reads it
    );
    """,
    """
    CREATE TABLE plans (id TEXT PRIMARY KEY, body TEXT NOT NULL);
    """,
    """
    CREATE TABLE github (
        login TEXT COLLATE NOCASE,
        shelf TEXT,                 -- what kind of record it is
        key TEXT,
        body TEXT NOT NULL,
        PRIMARY KEY (login, shelf, key)
    ) WITHOUT ROWID;
    """,
    """
    CREATE TABLE release (major INTEGER NOT NULL, minor INTEGER NOT NULL);
    INSERT INTO release VALUES (0, 0);
    """,
)
