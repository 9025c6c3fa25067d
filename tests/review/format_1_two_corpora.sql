-- Two corpora as release 1.0.0 saves them. Never regenerate this.
PRAGMA application_id = 1297565010;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE marks (
        id TEXT NOT NULL, ref_hash TEXT NOT NULL, hyp_hash TEXT NOT NULL,
        flagged INTEGER NOT NULL, verdict TEXT, note TEXT NOT NULL,
        finding_verdicts TEXT NOT NULL,
        output INTEGER NOT NULL REFERENCES outputs,
        PRIMARY KEY (id, ref_hash, hyp_hash));
INSERT INTO "marks" VALUES('1','3821cd0ab552cdf9bb84346465f315b1','47983ba372cfdbf57fe00e0bcd497947',0,NULL,'','{"number:1cb0f0e5:52297847:0": "", "number:1cb0f0e5:52297847:1": "minor"}',1);
INSERT INTO "marks" VALUES('3','e832642e8d92993e49cc52d14407748c','96da24f60ad1fcd5dba2d7ed0ba74fca',1,'significant','','{}',1);
INSERT INTO "marks" VALUES('4','e3c16e128e4c7705f47f5245b26e8197','72674106fe8383909dfa13415fe42c9f',0,'no_impact','','{}',1);
INSERT INTO "marks" VALUES('5','3f1bc8a358420f0a5ff1834feff641f4','c99faf0356b9524780b2610a077267d4',0,'no_impact','','{}',1);
INSERT INTO "marks" VALUES('2','38178a20b470cfd18299fb1593dd4ba7','5f9a2b795615ba6a3d5455fd5624d773',0,'significant','second corpus','{"answer:1ea442a1:85a39ab3:0": "significant"}',2);
CREATE TABLE outputs (
        number INTEGER PRIMARY KEY, name TEXT NOT NULL, refs TEXT NOT NULL, hyps TEXT NOT NULL,
        UNIQUE (name, refs, hyps));
INSERT INTO "outputs" VALUES(1,'a','ad2cf6c1 e6cf23b1 a046c07d 3046bb0a c5c30689','068d630d 3e541fa4 447a3fd3 1b6be8c9 a1122fd9');
INSERT INTO "outputs" VALUES(2,'a','84c82796 f94669a8 92c3890a','84c82796 196c4618 92c3890a');
CREATE TABLE rules (
        ref TEXT NOT NULL, hyp TEXT NOT NULL,
        id TEXT NOT NULL, ref_hash TEXT NOT NULL, hyp_hash TEXT NOT NULL,
        PRIMARY KEY (ref, hyp, id, ref_hash, hyp_hash));
INSERT INTO "rules" VALUES('surgery','clinic','2','214cbe0ecb50c6faef39436c54570be4','a528a2d48eee6b473b27140bd9d83abd');
COMMIT;
