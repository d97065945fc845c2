BEGIN TRANSACTION;
CREATE TABLE entries (
        session TEXT NOT NULL,
        id INTEGER NOT NULL,
        unsettled INTEGER NOT NULL, -- an open tool call or a pending permission
        preview TEXT,               -- NULL where it is the body; first, so that a page never reads a large body
        body TEXT NOT NULL,
        UNIQUE (session, id)
    );
INSERT INTO "entries" VALUES('ccaa0329d6',1,0,NULL,'{"type":"message","id":1,"role":"user","text":"Make it green"}');
INSERT INTO "entries" VALUES('ccaa0329d6',2,0,NULL,'{"type":"message","id":2,"role":"thought","text":"Easy."}');
INSERT INTO "entries" VALUES('ccaa0329d6',3,0,NULL,'{"type":"plan","id":3,"items":[{"text":"Paint","status":"completed"}]}');
INSERT INTO "entries" VALUES('ccaa0329d6',4,0,NULL,'{"type":"tool","id":4,"title":"Edit colour.txt","kind":"edit","status":"completed","paths":[],"command":"","input":"","output":"","exit_code":null,"diffs":[{"path":"/srv/data/worktrees/ccaa0329d6/colour.txt","status":"modified","patch":"@@ -1,1 +1,1 @@\n-colour = red\n+colour = green\n","added":1,"removed":1,"old_path":null,"old_mode":null,"mode":null,"binary":false,"clipped":false}],"clipped":false}');
INSERT INTO "entries" VALUES('ccaa0329d6',5,0,NULL,'{"type":"permission","id":5,"tool":{"type":"tool","id":4,"title":"Edit colour.txt","kind":"edit","status":"pending","paths":[],"command":"","input":"","output":"","exit_code":null,"diffs":[{"path":"/srv/data/worktrees/ccaa0329d6/colour.txt","status":"modified","patch":"@@ -1,1 +1,1 @@\n-colour = red\n+colour = green\n","added":1,"removed":1,"old_path":null,"old_mode":null,"mode":null,"binary":false,"clipped":false}],"clipped":false},"choices":[{"id":"always","label":"Always allow","kind":"allow_always"},{"id":"yes","label":"Allow","kind":"allow_once"},{"id":"no","label":"Reject","kind":"reject_once"}],"state":"allowed","chosen":"yes","by":"policy"}');
INSERT INTO "entries" VALUES('ccaa0329d6',6,0,NULL,'{"type":"unknown","id":6,"kind":"novel","payload":"{\n  \"sessionUpdate\": \"novel\",\n  \"a\": 1\n}","clipped":false}');
INSERT INTO "entries" VALUES('ccaa0329d6',7,0,NULL,'{"type":"notice","id":7,"level":"info","text":"A notice"}');
INSERT INTO "entries" VALUES('ccaa0329d6',8,0,NULL,'{"type":"message","id":8,"role":"agent","text":"Done."}');
INSERT INTO "entries" VALUES('ccaa0329d6',9,0,NULL,'{"type":"turn_end","id":9,"outcome":"completed","seconds":0.0,"problem":null}');
CREATE TABLE evidence (number INTEGER PRIMARY KEY, task TEXT NOT NULL, body TEXT NOT NULL);
INSERT INTO "evidence" VALUES(1,'42b9a4f097','{"type":"contract","at":"2026-12-31T12:50:01.688742Z","contract":{"request":"Make it green","agent":"fake","base":"8ed84b65d9bed823a31b494b2a455b384899e543","checks":["grep green colour.txt"],"limits":{"passes":3,"seconds":3600.0},"policy":{"allow":"edit","ask":false}}}');
INSERT INTO "evidence" VALUES(2,'42b9a4f097','{"type":"attempt","at":"2026-12-31T12:50:01.792282Z","number":1,"outcome":"completed","granted":1,"denied":[]}');
INSERT INTO "evidence" VALUES(3,'42b9a4f097','{"type":"verification","at":"2026-12-31T12:50:01.906817Z","base":"8ed84b65d9bed823a31b494b2a455b384899e543","tree":"a574ef1716218cdfcc7f29ec9345b4a31b32e575","changed":["colour.txt"],"verdict":"passed","reason":"The check passed.","results":[{"command":"grep green colour.txt","exit_code":0,"seconds":0.03,"output":"colour = green\n","rewrote":[],"timed_out":false}],"restored":[],"base_results":[],"problem":null}');
INSERT INTO "evidence" VALUES(4,'42b9a4f097','{"type":"landing","at":"2026-12-31T12:50:01.963715Z","branch":"main","commit":"67c6fd4036666461861aa07dc3dad4e983137192","tree":"a574ef1716218cdfcc7f29ec9345b4a31b32e575","author":"Test User <user@example.test>","accepted_suspect":false}');
CREATE TABLE projects (id TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "projects" VALUES('12da398cda','{"id":"12da398cda","name":"shop","folder":"/srv/shop","repository":"/srv/shop","checks":["grep green colour.txt"]}');
CREATE TABLE sessions (id TEXT PRIMARY KEY, body TEXT NOT NULL, controls TEXT NOT NULL DEFAULT '{}');
INSERT INTO "sessions" VALUES('ccaa0329d6','{"id":"ccaa0329d6","project":"12da398cda","agent":"fake","agent_name":"fake","title":"Make it green","folder":"/srv/data/worktrees/ccaa0329d6","created":"2026-12-31T12:50:01.630973Z","updated":"2026-12-31T12:50:01.790496Z","own_title":false,"state":"idle","connected":false,"extra_folders":[],"worktree":{"root":"/srv/data/worktrees/ccaa0329d6","branch":"splashdeck/make-it-green-ccaa0329d6","repository":"/srv/shop","target":"main"},"base":"8ed84b65d9bed823a31b494b2a455b384899e543","agent_session":"fake-session","opening":null,"outcome":"completed","problem":null,"draft":"","task":"42b9a4f097"}','{"options":[],"commands":[],"usage":{"context_used":5,"context_size":10,"cost":null,"currency":null},"chosen":{}}');
CREATE TABLE tasks (id TEXT PRIMARY KEY, key TEXT UNIQUE, body TEXT NOT NULL);
INSERT INTO "tasks" VALUES('42b9a4f097','c79678d48b15e9428258','{"id":"42b9a4f097","session":"ccaa0329d6","title":"Make it green","contract":{"request":"Make it green","agent":"fake","base":"8ed84b65d9bed823a31b494b2a455b384899e543","checks":["grep green colour.txt"],"limits":{"passes":3,"seconds":3600.0},"policy":{"allow":"edit","ask":false}},"created":"2026-12-31T12:50:01.688742Z","state":"applied","verdict":"passed","reason":"The check passed.","stale":false,"passes":1,"denied":[],"verification":{"type":"verification","at":"2026-12-31T12:50:01.906817Z","base":"8ed84b65d9bed823a31b494b2a455b384899e543","tree":"a574ef1716218cdfcc7f29ec9345b4a31b32e575","changed":["colour.txt"],"verdict":"passed","reason":"The check passed.","results":[{"command":"grep green colour.txt","exit_code":0,"seconds":0.03,"output":"colour = green\n","rewrote":[],"timed_out":false}],"restored":[],"base_results":[],"problem":null},"landing":{"type":"landing","at":"2026-12-31T12:50:01.963715Z","branch":"main","commit":"67c6fd4036666461861aa07dc3dad4e983137192","tree":"a574ef1716218cdfcc7f29ec9345b4a31b32e575","author":"Test User <user@example.test>","accepted_suspect":false},"problem":null}');
CREATE INDEX unsettled_entries ON entries (session) WHERE unsettled;
CREATE INDEX evidence_by_task ON evidence (task);
CREATE TRIGGER evidence_never_changes BEFORE UPDATE ON evidence
    BEGIN SELECT RAISE(ABORT, 'evidence is insert-only'); END;
COMMIT;
PRAGMA user_version = 1;
