SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA crawlpolicy;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE crawlpolicy.catalog (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    fingerprint text,
    version bigint NOT NULL,
    noarchive bigint NOT NULL,
    provenance text NOT NULL,
    item bytea,
    logged bigint
);
CREATE TABLE crawlpolicy.extras (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    serial bigint NOT NULL,
    worker bigint,
    item bytea NOT NULL
);
CREATE TABLE crawlpolicy.format (
    version integer
);
CREATE TABLE crawlpolicy.hosts (
    name text NOT NULL COLLATE pg_catalog."C",
    worker bigint,
    heir bigint,
    saved_at double precision NOT NULL,
    kept_until double precision NOT NULL,
    pace text NOT NULL
);
CREATE TABLE crawlpolicy.jobs (
    id bigint NOT NULL,
    name text NOT NULL,
    identity text NOT NULL,
    options text NOT NULL,
    round bigint NOT NULL,
    state text NOT NULL,
    started_at double precision NOT NULL,
    active_at double precision NOT NULL,
    counts text NOT NULL,
    change_file text
);
ALTER TABLE crawlpolicy.jobs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME crawlpolicy.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE crawlpolicy.lanes (
    job bigint NOT NULL,
    host text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    queued bigint NOT NULL,
    notes text NOT NULL
);
CREATE TABLE crawlpolicy.openings (
    job bigint NOT NULL,
    number bigint NOT NULL,
    seed text NOT NULL,
    target text NOT NULL
);
CREATE TABLE crawlpolicy.pages (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    digest text,
    fingerprint text,
    memory bytea NOT NULL,
    item bytea
);
CREATE TABLE crawlpolicy.past (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    fingerprint text,
    denied bigint,
    parent text COLLATE pg_catalog."C",
    spared bigint,
    target text
);
CREATE TABLE crawlpolicy.queues (
    job bigint NOT NULL,
    host text NOT NULL COLLATE pg_catalog."C",
    queued bigint NOT NULL,
    pages bigint NOT NULL,
    items bigint NOT NULL,
    halt text,
    halt_reason text,
    version bigint NOT NULL,
    notes text NOT NULL
);
CREATE TABLE crawlpolicy.robots (
    job bigint NOT NULL,
    host text NOT NULL COLLATE pg_catalog."C",
    origin text NOT NULL,
    fetched_at double precision NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE crawlpolicy.samples (
    job bigint NOT NULL,
    at double precision NOT NULL,
    pages bigint NOT NULL,
    items bigint NOT NULL,
    queued bigint NOT NULL
);
CREATE TABLE crawlpolicy.urls (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    host text NOT NULL COLLATE pg_catalog."C",
    outcome text NOT NULL,
    reason text NOT NULL,
    source text NOT NULL,
    hop bigint NOT NULL,
    parent text,
    seed text,
    flags bigint NOT NULL,
    lane text,
    rank bigint NOT NULL,
    stale bigint,
    awaits text COLLATE pg_catalog."C",
    lastmod text,
    status bigint,
    attempts bigint NOT NULL,
    returns bigint NOT NULL,
    fetched_at text,
    redirected_to text,
    duplicate_of text,
    digest text,
    fingerprint text,
    serial bigint,
    worker bigint,
    request text,
    twin text
);
CREATE TABLE crawlpolicy.workers (
    id bigint NOT NULL,
    job bigint NOT NULL,
    process text,
    expires double precision,
    batch bigint NOT NULL,
    pages bigint NOT NULL,
    items bigint NOT NULL,
    exported bigint NOT NULL,
    added text
);
ALTER TABLE crawlpolicy.workers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME crawlpolicy.workers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/', '206fd01297e4e2e748f5a87eb321c79b', 1099511627783, 0, '{"type":null,"url":"https://shop.example/","requested_url":"https://shop.example/","canonical_url":null,"seed":"https://shop.example/","parent_url":null,"hop":0,"status":200,"fetched_at":"2026-12-26T20:04:34+00:00"}', '\x28b52ffd60f102ad0b008617401d70a76d03800229beede526d154e85b3e150a9a1254617f8c7852405584370036003700a9b360e6da49a636b462d10ccc370c2dc164fcb514b2a7360361ab0822d99e049620e0cef5c1fbcc05dcb96b679fb91fb8eedc97a1ef105f9217224a3022d7a2c0e49bfa653f8a64422145c356752bf4e4445e05a59a055614c198ec49c00014f7c8849561cbef45353e81645bcab1a8670ec03052115278ed0bc683bf2845056342ac6c9561513555428b7a044cef5ce4c3188ba32fc8084f14548147d5234469058d03090987733f3051ce241cce255fb2d1398b3357b8cf5d096cd46491fb8caab2e70c0acfe5bcce140c9c4b7e209267ee6be526676e7fe77e603120904219761e0f0b8d202505c520a10c5d328c9400680d3825c568f29349ec1809a30c26649c146465e701df083b38c21b01b2129584f4013af2b0e88876fc0f96d40dec8e04a77c710d03cf037c91359e83e7f6c0ca00279a5c8215e23ea3d8050c40cea5341b7231423e222b0e5a6a06', NULL);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/1', '9552622a888176fe8fb14cb2014f8166', 1099511627785, 0, '{"type":null,"url":"https://shop.example/1","requested_url":"https://shop.example/1","canonical_url":null,"seed":"https://shop.example/","parent_url":"https://shop.example/","hop":1,"status":200,"fetched_at":"2026-12-26T20:04:34+00:00"}', '\x28b52ffd60e502c50b00e6153c1d70a76d03e836f06d2f3489a664092611d153dea00a1b23c478f1f4ff42330033003200ca7005711687d7e5a1cdeb765e85cb6b59dc1e49be177d0971d97a742f06b6a011de585020000d5e5b35167c4a8606cf92c64386a5aa0cbc8ab3c9897e54ef57e9f1193be3f7a65ec27c3e63eb3c21c5442bc3381a9f30f25e0c1cc095a5c1ab70bbbad7293a7b34f89447da542c08b0eb68162eb96a22fceeb52bd93c5782385be3e8235b6d725255c615a16cb7479ce9095d932b277101090907834fd90e2c090783ed88ea735608cb0f6e8357223bb56d7263513dd6e081e10a39332c060406db531a0a0b9e31b50d0b0638204042620474376f84361b110ace0c801956197c1db0223370c4a1bf0cfc06fcbbe0478effb680b70cba255c2ac099eae6218c540e07f8b9bc0af0ff2832980cf80e2864e03d291308750d2ccac0f25e720c0ee84cf0d6404e57759fc0cb7825c4727534e135a0cbd51d2e8039fe7a24db7b22452e9f5c78c83606007d513a27985fe509', NULL);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/2', '06e72c5db7819dd7310be8c90616c165', 1099511627787, 0, '{"type":null,"url":"https://shop.example/2","requested_url":"https://shop.example/2","canonical_url":null,"seed":"https://shop.example/","parent_url":"https://shop.example/","hop":1,"status":200,"fetched_at":"2026-12-26T20:04:34+00:00"}', '\x28b52ffd60e5026d0b0086953b1e6049db060876d06c6f34891d262393647b0a0e01e0045263a58d0a025f01320031003200ad0c574e1cccdae5a1cd5355c6e5b52c6ebf4aef455f72ee095defc5c016b4c21b0b0a04a0c16babc6824fc9d0e059d278087a84dfbdf8c748fe3154df95a5713de72cb9729e758e62cd4daadd8b8103b82294ed76752f8217c2f1193bbb5d44fe5c117b34f89447da542c08c057446a5ae3e8236f57b2495cbb9f905c3511c34279638f2427a4f864eb111feb701687d358441f090b0b07834fd90e2c0b0783ed886ae2ac10961fdc06af273bb56d7263513dd6e081e10a39332c060406db531a0a0b9e31b50d0b063420602221d3ca032f08cdb1a4023f0b1026190fd30150feb9be2534b0856872e0436a6c00fe018c3288448024a07b8033c81c1036601f01b2faf8a1a3034e0d005580296b8c447fcdea1cd50cb033313a23d25fcc79a93d40276baf593de251864f19ca00a046ba80432e728566a00ef04974ded140bab998b7f309', NULL);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/3', '8bd3c918ed4bb2b5b7ebd0cf9466fd88', 1099511627789, 0, '{"type":null,"url":"https://shop.example/3","requested_url":"https://shop.example/old","canonical_url":null,"seed":"https://shop.example/","parent_url":"https://shop.example/","hop":1,"status":200,"fetched_at":"2026-12-26T20:04:34+00:00"}', '\x28b52ffd60e202cd0b00f6953c1e80a769039f3f7e5bd969b41d4fdab6242d4322750c5c85fa771007e6520234003200320069b073edbe81a1a5453b30ff30b485895d11fa624fda0ec88ea464644f0a3bd007ef3b170070c55d3bfbce1dc1e58afb72e843048cc971a41ab6aa5b19ddcaae0b2a29e14a4ee4858f14346c7dda6f2abf516aac32f0a86004245d591db64f8c88f19b644b3abfe28e20832cea9d23ec1b647e2fea2a849257619ac15ecf56c4a81854c22bbdceea78e72223a69a0aabc458ec954933a3508904a2b823b8983b094471eb4db671ce74e70c777157848dba16b9efa8325b5c81e1d99c973b0402c5ad23a8e49dfbb2e4ae3bb701382070229959e6012f081d802405be1814ca1001d9033cbdc024196391f19eb7e1426391a119be671fbf5639980c428fa122c2aabe806d5a3037761de02d571c0d88197c910272f8811b7a2f0461866f09ab1bd01570ad27e67ba4cd85cc103e00cc803258a11c12801978cd6521834df15c5977c8452eae32205c463449f1a6995c5064', NULL);
INSERT INTO crawlpolicy.format VALUES (2);
INSERT INTO crawlpolicy.hosts VALUES ('shop.example', NULL, NULL, 1798315476.854257, 1800907476.854257, '{"idle":0.03363549699997748,"gap":0.0,"latency":0.012609692399989096,"rest":0.0,"why":"","penalty":0.0,"floor":0.0,"hsts":false}');
INSERT INTO crawlpolicy.jobs OVERRIDING SYSTEM VALUE VALUES (1, 'shop', '{"seeds":["https://shop.example/"],"seeds_file":null,"pattern":[],"crawl_patterns":[],"crawl_regex":null,"process_patterns":[],"process_regex":null,"html_patterns":[],"scope":"auto","restrictDomain":true,"allowed_domains":[],"max_depth":null,"max_hops":null,"url_priority.only":[],"url_priority.skip":[],"sitemaps":"false","use_canonical":true,"extract":"page","rules":null,"include":[],"render":"never","bot_name":"crawlpolicy","purpose":null}', '{"columns":["url","type","requested_url","canonical_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","images","preview_image","translatable","directives","usage"],"delay":0.0,"bot_name":"crawlpolicy","obeys_robots":true,"obeys_directives":true,"only_new":false,"order":"learned","extract":"page","limits":{"max_crawl":null,"max_process":1,"max_crawl_per_host":null,"max_process_per_host":null}}', 2, 'limited', 1798315476.70768, 1798315476.86135, '{"outcomes":{"PENDING":3,"ROBOTS_BLOCKED":1,"ACCESS_DENIED":1,"OUT_OF_SCOPE":1,"OK":1},"pages":1,"sitemaps":0,"hosts":1,"items":1,"held":0,"new":0,"changed":0,"unchanged":1,"vanished":0,"starts":1,"seeded":true,"openings":0,"urgent":false,"serial":6,"sampled_at":1798315476.82218,"walled":false,"concluded":true}', NULL);
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', 'main', 3, '{}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', 'starts', 0, '{}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', '?/', 0, '{"run":0}');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/', '05cfe2014f0a4b93faddede3d558408f', '206fd01297e4e2e748f5a87eb321c79b', '\x28b52ffd20fad503006206161a80b939f4868db4b0f141f6626e0810324163e19bed6d4c63848deaabb9cee91c27f9abb9ee0dd3f094bffa179245df124160d84097e36ca02b3364e2872dca222458d69a623cb5509c42546d0e67232b250f24c030620c0c003905b80650daa0ce1cd035021a0102a785028d4f700078c5533d180a13', '\x28b52ffd60f102ad0b008617401d70a76d03800229beede526d154e85b3e150a9a1254617f8c7852405584370036003700a9b360e6da49a636b462d10ccc370c2dc164fcb514b2a7360361ab0822d99e049620e0cef5c1fbcc05dcb96b679fb91fb8eedc97a1ef105f9217224a3022d7a2c0e49bfa653f8a64422145c356752bf4e4445e05a59a055614c198ec49c00014f7c8849561cbef45353e81645bcab1a8670ec03052115278ed0bc683bf2845056342ac6c9561513555428b7a044cef5ce4c3188ba32fc8084f14548147d5234469058d03090987733f3051ce241cce255fb2d1398b3357b8cf5d096cd46491fb8caab2e70c0acfe5bcce140c9c4b7e209267ee6be526676e7fe77e603120904219761e0f0b8d202505c520a10c5d328c9400680d3825c568f29349ec1809a30c26649c146465e701df083b38c21b01b2129584f4013af2b0e88876fc0f96d40dec8e04a77c710d03cf037c91359e83e7f6c0ca00279a5c8215e23ea3d8050c40cea5341b7231423e222b0e5a6a06');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/1', '5380dedebe76f3cf89d95f32744f8a51', '9552622a888176fe8fb14cb2014f8166', '\x28b52ffd20593d020054035b225c2263613861336263325c22222c6e756c6c5b5b5d2c7b7d5d2c5b747275652c66616c736522302e322e30222c66616c73655d06003905b80c90d460ce0b74e4c05098', '\x28b52ffd60e502c50b00e6153c1d70a76d03e836f06d2f3489a664092611d153dea00a1b23c478f1f4ff42330033003200ca7005711687d7e5a1cdeb765e85cb6b59dc1e49be177d0971d97a742f06b6a011de585020000d5e5b35167c4a8606cf92c64386a5aa0cbc8ab3c9897e54ef57e9f1193be3f7a65ec27c3e63eb3c21c5442bc3381a9f30f25e0c1cc095a5c1ab70bbbad7293a7b34f89447da542c08b0eb68162eb96a22fceeb52bd93c5782385be3e8235b6d725255c615a16cb7479ce9095d932b277101090907834fd90e2c090783ed88ea735608cb0f6e8357223bb56d7263513dd6e081e10a39332c060406db531a0a0b9e31b50d0b0638204042620474376f84361b110ace0c801956197c1db0223370c4a1bf0cfc06fcbbe0478effb680b70cba255c2ac099eae6218c540e07f8b9bc0af0ff2832980cf80e2864e03d291308750d2ccac0f25e720c0ee84cf0d6404e57759fc0cb7825c4727534e135a0cbd51d2e8039fe7a24db7b22452e9f5c78c83606007d513a27985fe509');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/2', 'e6357524335a004d0242e8c4af72389c', '06e72c5db7819dd7310be8c90616c165', '\x28b52ffd20593d020054035b225c2266656438363866665c22222c6e756c6c5b5b5d2c7b7d5d2c5b747275652c66616c736522302e322e30222c66616c73655d06003905b80c90d460ce0b74e4c05098', '\x28b52ffd60e5026d0b0086953b1e6049db060876d06c6f34891d262393647b0a0e01e0045263a58d0a025f01320031003200ad0c574e1cccdae5a1cd5355c6e5b52c6ebf4aef455f72ee095defc5c016b4c21b0b0a04a0c16babc6824fc9d0e059d278087a84dfbdf8c748fe3154df95a5713de72cb9729e758e62cd4daadd8b8103b82294ed76752f8217c2f1193bbb5d44fe5c117b34f89447da542c08c057446a5ae3e8236f57b2495cbb9f905c3511c34279638f2427a4f864eb111feb701687d358441f090b0b07834fd90e2c0b0783ed886ae2ac10961fdc06af273bb56d7263513dd6e081e10a39332c060406db531a0a0b9e31b50d0b063420602221d3ca032f08cdb1a4023f0b1026190fd30150feb9be2534b0856872e0436a6c00fe018c3288448024a07b8033c81c1036601f01b2faf8a1a3034e0d005580296b8c447fcdea1cd50cb033313a23d25fcc79a93d40276baf593de251864f19ca00a046ba80432e728566a00ef04974ded140bab998b7f309');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/3', 'c6d22eb8cec082a5c7cd9ae9e6151c44', '8bd3c918ed4bb2b5b7ebd0cf9466fd88', '\x28b52ffd20593d020054035b225c2262393231333030375c22222c6e756c6c5b5b5d2c7b7d5d2c5b747275652c66616c736522302e322e30222c66616c73655d06003905b80c90d460ce0b74e4c05098', '\x28b52ffd60e202cd0b00f6953c1e80a769039f3f7e5bd969b41d4fdab6242d4322750c5c85fa771007e6520234003200320069b073edbe81a1a5453b30ff30b485895d11fa624fda0ec88ea464644f0a3bd007ef3b170070c55d3bfbce1dc1e58afb72e843048cc971a41ab6aa5b19ddcaae0b2a29e14a4ee4858f14346c7dda6f2abf516aac32f0a86004245d591db64f8c88f19b644b3abfe28e20832cea9d23ec1b647e2fea2a849257619ac15ecf56c4a81854c22bbdceea78e72223a69a0aabc458ec954933a3508904a2b823b8983b094471eb4db671ce74e70c777157848dba16b9efa8325b5c81e1d99c973b0402c5ad23a8e49dfbb2e4ae3bb701382070229959e6012f081d802405be1814ca1001d9033cbdc024196391f19eb7e1426391a119be671fbf5639980c428fa122c2aabe806d5a3037761de02d571c0d88197c910272f8811b7a2f0461866f09ab1bd01570ad27e67ba4cd85cc103e00cc803258a11c12801978cd6521834df15c5977c8452eae32205c463449f1a6995c5064');
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/', '206fd01297e4e2e748f5a87eb321c79b', NULL, 'https://shop.example/', NULL, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/1', '9552622a888176fe8fb14cb2014f8166', NULL, 'https://shop.example/', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/2', '06e72c5db7819dd7310be8c90616c165', NULL, 'https://shop.example/', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/3', '8bd3c918ed4bb2b5b7ebd0cf9466fd88', NULL, 'https://shop.example/old', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/locked', NULL, 403, 'https://shop.example/', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/old', NULL, NULL, 'https://shop.example/', 1, 'https://shop.example/3');
INSERT INTO crawlpolicy.queues VALUES (1, 'shop.example', 3, 1, 1, 'LIMIT_REACHED', 'max_process=1 was reached', 2, '{"answered":["https://shop.example"],"requests":2,"back_offs":0,"gap":0.0,"latency":0.0126}');
INSERT INTO crawlpolicy.robots VALUES (1, 'shop.example', 'https://shop.example', 1798315476.8156726, '\x28b52ffd2021090100557365722d6167656e743a202a0a446973616c6c6f773a202f707269766174650a');
INSERT INTO crawlpolicy.samples VALUES (1, 1798315476.74777, 0, 0, 1);
INSERT INTO crawlpolicy.samples VALUES (1, 1798315476.82218, 1, 1, 3);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/1', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, 'main', 1099511627778, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/2', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, 'main', 1099511627779, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/old', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, 'main', 1099511627780, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/private', 'shop.example', 'ROBOTS_BLOCKED', 'robots.txt line 2: Disallow: /private', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/locked', 'shop.example', 'ACCESS_DENIED', 'HTTP 403 in an earlier round; restart=true tries it again', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, NULL, 0, NULL, NULL, NULL, 403, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://else.example/', 'else.example', 'OUT_OF_SCOPE', 'outside the seeds'' sites (scope=auto)', 'link', 1, 'https://shop.example/', 'https://shop.example/', 16, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/', 'shop.example', 'OK', 'is a seed', 'seed', 0, NULL, 'https://shop.example/', 3867, NULL, 0, NULL, NULL, NULL, 304, 1, 0, '2026-12-26T20:04:36+00:00', NULL, NULL, '05cfe2014f0a4b93faddede3d558408f', '206fd01297e4e2e748f5a87eb321c79b', 5, 2, NULL, '5b7f51f342a36995');
SELECT pg_catalog.setval('crawlpolicy.jobs_id_seq', 2, true);
SELECT pg_catalog.setval('crawlpolicy.workers_id_seq', 2, true);
ALTER TABLE ONLY crawlpolicy.catalog
    ADD CONSTRAINT catalog_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.extras
    ADD CONSTRAINT extras_pkey PRIMARY KEY (job, url, "position");
ALTER TABLE ONLY crawlpolicy.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY crawlpolicy.jobs
    ADD CONSTRAINT jobs_name_key UNIQUE (name);
ALTER TABLE ONLY crawlpolicy.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY crawlpolicy.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (job, host, name);
ALTER TABLE ONLY crawlpolicy.openings
    ADD CONSTRAINT openings_pkey PRIMARY KEY (job, number);
ALTER TABLE ONLY crawlpolicy.pages
    ADD CONSTRAINT pages_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.past
    ADD CONSTRAINT past_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (job, host);
ALTER TABLE ONLY crawlpolicy.robots
    ADD CONSTRAINT robots_pkey PRIMARY KEY (job, host, origin);
ALTER TABLE ONLY crawlpolicy.samples
    ADD CONSTRAINT samples_pkey PRIMARY KEY (job, at);
ALTER TABLE ONLY crawlpolicy.urls
    ADD CONSTRAINT urls_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX extras_given ON crawlpolicy.extras USING btree (job, serial);
CREATE INDEX hosts_leased ON crawlpolicy.hosts USING btree (worker) WHERE (worker IS NOT NULL);
CREATE INDEX past_children ON crawlpolicy.past USING btree (job, parent) WHERE (parent IS NOT NULL);
CREATE INDEX urls_digest ON crawlpolicy.urls USING btree (job, digest) WHERE (digest IS NOT NULL);
CREATE INDEX urls_held ON crawlpolicy.urls USING btree (job, awaits) WHERE (awaits IS NOT NULL);
CREATE INDEX urls_queued ON crawlpolicy.urls USING btree (job, host, lane, rank) WHERE (lane IS NOT NULL);
CREATE INDEX urls_stale ON crawlpolicy.urls USING btree (job, stale) WHERE (stale IS NOT NULL);
CREATE INDEX urls_twin ON crawlpolicy.urls USING btree (job, twin) WHERE (twin IS NOT NULL);
