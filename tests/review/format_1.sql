-- A review as format 1 saves it. Never regenerate this: every later release must open it.
PRAGMA application_id = 1297565010;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE marks (
        id TEXT NOT NULL, ref_hash TEXT NOT NULL, hyp_hash TEXT NOT NULL,
        flagged INTEGER NOT NULL, verdict TEXT, note TEXT NOT NULL,
        finding_verdicts TEXT NOT NULL,
        output INTEGER NOT NULL REFERENCES outputs,
        PRIMARY KEY (id, ref_hash, hyp_hash));
INSERT INTO "marks" VALUES('u1','b6fe5722bddbdbb5bf245a2f73bf0e04','9c415c57c46a79fbcce91cfb484bd0e7',1,'significant','दवा बदल गई','{"drug:c18f8cce:e419d889:0": "significant"}',1);
INSERT INTO "marks" VALUES('u3','38178a20b470cfd18299fb1593dd4ba7','85fec70372b092bb42d021a6d1b37308',0,'minor','','{}',1);
CREATE TABLE outputs (
        number INTEGER PRIMARY KEY, name TEXT NOT NULL, refs TEXT NOT NULL, hyps TEXT NOT NULL,
        UNIQUE (name, refs, hyps));
INSERT INTO "outputs" VALUES(1,'alpha','592dfcee bd520312 e8298ad4 de1bd3a4 f4ecabe4 0d3dddac 3fec0207 71df97c0','aa5d4650 bd520312 1ea91d98 984a9f10 f4ecabe4 b6ca284e 23d241b8 fc39e6af');
CREATE TABLE rules (
        ref TEXT NOT NULL, hyp TEXT NOT NULL,
        id TEXT NOT NULL, ref_hash TEXT NOT NULL, hyp_hash TEXT NOT NULL,
        PRIMARY KEY (ref, hyp, id, ref_hash, hyp_hash));
INSERT INTO "rules" VALUES('surgery','clinic','u6','64088b69f1c9db591e965ab7f071416c','5591faf2a368c1ebd0d744ade21322e0');
COMMIT;
