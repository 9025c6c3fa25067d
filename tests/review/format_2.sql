-- A review as format 2 saves it. Never regenerate this: every later release must open it.
PRAGMA application_id = 1297565010;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE judgements (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL, reviewer TEXT NOT NULL,
        deed TEXT NOT NULL, value TEXT NOT NULL, source INTEGER NOT NULL REFERENCES sources,
        spot TEXT NOT NULL, anchor TEXT, covers TEXT NOT NULL,
        old_key TEXT NOT NULL, replaces INTEGER NOT NULL);
INSERT INTO "judgements" VALUES(1,'2027-01-01T03:36:48Z','ann','flag','flagged',1,'["1","3821cd0ab552cdf9bb84346465f315b1","47983ba372cfdbf57fe00e0bcd497947",0,[-1,3055040872,1529951370],[],[[">1:a2df5b07a8"],[],0,1],true]','[[1,1,"8044ba843a","6b55245358"],[["<2:5916fb7523",">3:f567a919b3"],[">3:02af1302e8"],0,2],[0,2,1,3],"critical"]','[]','',0);
INSERT INTO "judgements" VALUES(2,'2027-01-01T03:36:48Z','ann','note','दवा',1,'["1","3821cd0ab552cdf9bb84346465f315b1","47983ba372cfdbf57fe00e0bcd497947",0,[-1,3055040872,1529951370],[],[[">1:a2df5b07a8"],[],0,1],true]','[[1,1,"8044ba843a","6b55245358"],[["<2:5916fb7523",">3:f567a919b3"],[">3:02af1302e8"],0,2],[0,2,1,3],"critical"]','[]','',0);
INSERT INTO "judgements" VALUES(3,'2027-01-01T03:36:48Z','ann','verdict','minor',1,'["1","3821cd0ab552cdf9bb84346465f315b1","47983ba372cfdbf57fe00e0bcd497947",0,[-1,3055040872,1529951370],[],[[">1:a2df5b07a8"],[],0,1],true]','[[14,1,"8044ba843a","6b55245358"],[["<3:bd3aca28ed",">3:02af1302e8"],["<2:5916fb7523"],1,2],[0,2,14,16],"critical"]','[]','',0);
INSERT INTO "judgements" VALUES(4,'2027-01-01T03:36:48Z','bob','verdict','significant',1,'["1","3821cd0ab552cdf9bb84346465f315b1","47983ba372cfdbf57fe00e0bcd497947",0,[-1,3055040872,1529951370],[],[[">1:a2df5b07a8"],[],0,1],true]','[[14,1,"8044ba843a","6b55245358"],[["<3:bd3aca28ed",">3:02af1302e8"],["<2:5916fb7523"],1,2],[0,2,14,16],"critical"]','[]','',0);
INSERT INTO "judgements" VALUES(5,'2027-01-01T03:36:48Z','ann','verdict','no_impact',1,'["3","e832642e8d92993e49cc52d14407748c","96da24f60ad1fcd5dba2d7ed0ba74fca",2,[1529951370,2256808261,3489317181],[],[["<1:a2df5b07a8",">1:f7c43b543c"],[],0,1],true]',NULL,'[[[3,1,"86b87a0004","84306a3087"],[["<3:752dd557da",">1:5ee6818ee3"],[],0,1],[0,1,3,4],"critical"]]','',0);
INSERT INTO "judgements" VALUES(6,'2027-01-01T03:36:48Z','ann','verdict','minor',1,'["3","e832642e8d92993e49cc52d14407748c","96da24f60ad1fcd5dba2d7ed0ba74fca",2,[1529951370,2256808261,3489317181],[],[["<1:a2df5b07a8",">1:f7c43b543c"],[],0,1],true]',NULL,'[[[3,1,"86b87a0004","84306a3087"],[["<3:752dd557da",">1:5ee6818ee3"],[],0,1],[0,1,3,4],"critical"]]','',0);
INSERT INTO "judgements" VALUES(7,'2027-01-01T03:36:48Z','ann','undo','6 7',1,'["","","",0,[],[],[[],[],0,1],false]',NULL,'[]','',0);
INSERT INTO "judgements" VALUES(8,'2027-01-01T03:36:48Z','ann','accept','surgery	clinic',1,'["2","214cbe0ecb50c6faef39436c54570be4","a528a2d48eee6b473b27140bd9d83abd",1,[3055040872,1529951370,2256808261],[],[["<1:70a6d69375",">1:3949ec85b0"],[],0,1],true]',NULL,'[]','',0);
INSERT INTO "judgements" VALUES(9,'2027-01-01T03:36:48Z','bob','correction','blenny',1,'["5","3f1bc8a358420f0a5ff1834feff641f4","c99faf0356b9524780b2610a077267d4",4,[3489317181,376791423,-1],[],[["<1:f7c43b543c"],[],0,1],true]','[[2,1,"b22500b16d",""],[["<2:d92d0e5bea",">1:37b7244653"],[],0,1],[],""]','[]','',0);
INSERT INTO "judgements" VALUES(10,'2027-01-01T03:36:48Z','bob','verdict','reference_wrong',1,'["5","3f1bc8a358420f0a5ff1834feff641f4","c99faf0356b9524780b2610a077267d4",4,[3489317181,376791423,-1],[],[["<1:f7c43b543c"],[],0,1],true]','[[2,1,"b22500b16d","4e14331cb0"],[["<2:d92d0e5bea",">1:37b7244653"],[],0,1],[0,1,2,3],"major"]','[]','',0);
CREATE TABLE sources (number INTEGER PRIMARY KEY, description TEXT NOT NULL UNIQUE);
INSERT INTO "sources" VALUES(1,'["a","b883d381d0a75cfbf79f2963",true,[["5",376791423,23,[]],["2",1529951370,26,[]],["3",2256808261,19,[]],["1",3055040872,87,[]],["4",3489317181,25,[]]],[["1",498707620,87,[]],["3",1818117540,20,[]],["5",1923369007,23,[]],["2",2108766292,25,[]],["4",3839333118,25,[]]],[]]');
COMMIT;
