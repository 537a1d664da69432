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
    key text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL COLLATE pg_catalog."C",
    host text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    version bigint NOT NULL,
    fingerprint text,
    filled text,
    directives text NOT NULL,
    last_fingerprint text,
    last_filled text,
    logged bigint,
    provenance text NOT NULL,
    item bytea,
    previous bytea
);
CREATE TABLE crawlpolicy.copies (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    host text NOT NULL COLLATE pg_catalog."C",
    dictionary text NOT NULL COLLATE pg_catalog."C",
    is_source bigint,
    size bigint NOT NULL,
    wishes text NOT NULL,
    packed bytea NOT NULL
);
CREATE TABLE crawlpolicy.dictionaries (
    job bigint NOT NULL,
    host text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    is_retired bigint NOT NULL,
    sources bigint NOT NULL,
    packed bytea NOT NULL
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
CREATE TABLE crawlpolicy.items (
    job bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    serial bigint NOT NULL,
    worker bigint NOT NULL,
    filled text NOT NULL,
    packed bytea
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
    outbox bytea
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
CREATE TABLE crawlpolicy.losses (
    job bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    host text NOT NULL COLLATE pg_catalog."C",
    round bigint NOT NULL,
    since double precision,
    cause text NOT NULL,
    was_filled text NOT NULL,
    filled text,
    fingerprint text,
    provenance text,
    item bytea
);
CREATE TABLE crawlpolicy.notices (
    job bigint NOT NULL,
    host text NOT NULL COLLATE pg_catalog."C",
    answer text NOT NULL COLLATE pg_catalog."C",
    round bigint NOT NULL,
    since double precision NOT NULL,
    is_certain bigint NOT NULL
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
    memory bytea NOT NULL,
    item bytea
);
CREATE TABLE crawlpolicy.past (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    denied bigint,
    parent text COLLATE pg_catalog."C",
    spared bigint,
    target text
);
CREATE TABLE crawlpolicy.pending_copies (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    host text NOT NULL COLLATE pg_catalog."C",
    dictionary text NOT NULL COLLATE pg_catalog."C",
    size bigint NOT NULL,
    wishes text NOT NULL,
    packed bytea NOT NULL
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
CREATE TABLE crawlpolicy.suspects (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    host text NOT NULL COLLATE pg_catalog."C",
    answer text COLLATE pg_catalog."C",
    earlier text,
    signs bigint,
    outcome text,
    reason text,
    digest text,
    memory bytea,
    item bytea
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
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/', 'https://shop.example/', 'shop.example', 0, 1099511627783, '206fd01297e4e2e748f5a87eb321c79b', '["type","url","requested_url","seed","hop","status","fetched_at","title","text","language","snippet","translatable"]', '{}', '206fd01297e4e2e748f5a87eb321c79b', '["type","url","requested_url","seed","hop","status","fetched_at","title","text","language","snippet","translatable"]', NULL, '{"type":null,"url":"https://shop.example/","requested_url":"https://shop.example/","canonical_url":null,"seed":"https://shop.example/","parent_url":null,"hop":0,"status":200,"fetched_at":"2026-12-31T13:00:58+00:00"}', '\x28b52ffd60f102ad0b008617401d70a76d03800229beede526d154e85b3e150a9a1254617f8c7852405584370036003700a9b360e6da49a636b462d10ccc370c2dc164fcb514b2a7360361ab0822d99e049620e0cef5c1fbcc05dcb96b679fb91fb8eedc97a1ef105f9217224a3022d7a2c0e49bfa653f8a64422145c356752bf4e4445e05a59a055614c198ec49c00014f7c8849561cbef45353e81645bcab1a8670ec03052115278ed0bc683bf2845056342ac6c9561513555428b7a044cef5ce4c3188ba32fc8084f14548147d5234469058d03090987733f3051ce241cce255fb2d1398b3357b8cf5d096cd46491fb8caab2e70c0acfe5bcce140c9c4b7e209267ee6be526676e7fe77e603120904219761e0f0b8d202505c520a10c5d328c9400680d3825c568f29349ec1809a30c26649c146465e701df083b38c21b01b2129584f4013af2b0e88876fc0f96d40dec8e04a77c710d03cf037c91359e83e7f6c0ca00279a5c8215e23ea3d8050c40cea5341b7231423e222b0e5a6a06', NULL);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/1', 'https://shop.example/1', 'shop.example', 0, 1099511627785, '9552622a888176fe8fb14cb2014f8166', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', '{}', '9552622a888176fe8fb14cb2014f8166', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', NULL, '{"type":null,"url":"https://shop.example/1","requested_url":"https://shop.example/1","canonical_url":null,"seed":"https://shop.example/","parent_url":"https://shop.example/","hop":1,"status":200,"fetched_at":"2026-12-31T13:00:59+00:00"}', '\x28b52ffd60e502c50b00e6153c1d70a76d03e836f06d2f3489a664092611d153dea00a1b23c478f1f4ff42330033003200ca7005711687d7e5a1cdeb765e85cb6b59dc1e49be177d0971d97a742f06b6a011de585020000d5e5b35167c4a8606cf92c64386a5aa0cbc8ab3c9897e54ef57e9f1193be3f7a65ec27c3e63eb3c21c5442bc3381a9f30f25e0c1cc095a5c1ab70bbbad7293a7b34f89447da542c08b0eb68162eb96a22fceeb52bd93c5782385be3e8235b6d725255c615a16cb7479ce9095d932b277101090907834fd90e2c090783ed88ea735608cb0f6e8357223bb56d7263513dd6e081e10a39332c060406db531a0a0b9e31b50d0b0638204042620474376f84361b110ace0c801956197c1db0223370c4a1bf0cfc06fcbbe0478effb680b70cba255c2ac099eae6218c540e07f8b9bc0af0ff2832980cf80e2864e03d291308750d2ccac0f25e720c0ee84cf0d6404e57759fc0cb7825c4727534e135a0cbd51d2e8039fe7a24db7b22452e9f5c78c83606007d513a27985fe509', NULL);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/2', 'https://shop.example/2', 'shop.example', 0, 1099511627787, '06e72c5db7819dd7310be8c90616c165', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', '{}', '06e72c5db7819dd7310be8c90616c165', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', NULL, '{"type":null,"url":"https://shop.example/2","requested_url":"https://shop.example/2","canonical_url":null,"seed":"https://shop.example/","parent_url":"https://shop.example/","hop":1,"status":200,"fetched_at":"2026-12-31T13:00:59+00:00"}', '\x28b52ffd60e5026d0b0086953b1e6049db060876d06c6f34891d262393647b0a0e01e0045263a58d0a025f01320031003200ad0c574e1cccdae5a1cd5355c6e5b52c6ebf4aef455f72ee095defc5c016b4c21b0b0a04a0c16babc6824fc9d0e059d278087a84dfbdf8c748fe3154df95a5713de72cb9729e758e62cd4daadd8b8103b82294ed76752f8217c2f1193bbb5d44fe5c117b34f89447da542c08c057446a5ae3e8236f57b2495cbb9f905c3511c34279638f2427a4f864eb111feb701687d358441f090b0b07834fd90e2c0b0783ed886ae2ac10961fdc06af273bb56d7263513dd6e081e10a39332c060406db531a0a0b9e31b50d0b063420602221d3ca032f08cdb1a4023f0b1026190fd30150feb9be2534b0856872e0436a6c00fe018c3288448024a07b8033c81c1036601f01b2faf8a1a3034e0d005580296b8c447fcdea1cd50cb033313a23d25fcc79a93d40276baf593de251864f19ca00a046ba80432e728566a00ef04974ded140bab998b7f309', NULL);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/3', 'https://shop.example/3', 'shop.example', 0, 1099511627789, '8bd3c918ed4bb2b5b7ebd0cf9466fd88', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', '{}', '8bd3c918ed4bb2b5b7ebd0cf9466fd88', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', NULL, '{"type":null,"url":"https://shop.example/3","requested_url":"https://shop.example/old","canonical_url":null,"seed":"https://shop.example/","parent_url":"https://shop.example/","hop":1,"status":200,"fetched_at":"2026-12-31T13:00:59+00:00"}', '\x28b52ffd60e202cd0b00f6953c1e80a769039f3f7e5bd969b41d4fdab6242d4322750c5c85fa771007e6520234003200320069b073edbe81a1a5453b30ff30b485895d11fa624fda0ec88ea464644f0a3bd007ef3b170070c55d3bfbce1dc1e58afb72e843048cc971a41ab6aa5b19ddcaae0b2a29e14a4ee4858f14346c7dda6f2abf516aac32f0a86004245d591db64f8c88f19b644b3abfe28e20832cea9d23ec1b647e2fea2a849257619ac15ecf56c4a81854c22bbdceea78e72223a69a0aabc458ec954933a3508904a2b823b8983b094471eb4db671ce74e70c777157848dba16b9efa8325b5c81e1d99c973b0402c5ad23a8e49dfbb2e4ae3bb701382070229959e6012f081d802405be1814ca1001d9033cbdc024196391f19eb7e1426391a119be671fbf5639980c428fa122c2aabe806d5a3037761de02d571c0d88197c910272f8811b7a2f0461866f09ab1bd01570ad27e67ba4cd85cc103e00cc803258a11c12801978cd6521834df15c5977c8452eae32205c463449f1a6995c5064', NULL);
INSERT INTO crawlpolicy.copies VALUES (1, 'https://shop.example/', 'shop.example', '4fcf036358d62882', 1, 847, '[{},{}]', '\x28b52ffd60ae026500000002007b71092b48c1280301');
INSERT INTO crawlpolicy.copies VALUES (1, 'https://shop.example/1', 'shop.example', '4fcf036358d62882', 1, 673, '[{},{}]', '\x28b52ffd600002650000000200cd14022b48c1280301');
INSERT INTO crawlpolicy.copies VALUES (1, 'https://shop.example/2', 'shop.example', '4fcf036358d62882', 1, 678, '[{},{}]', '\x28b52ffd6005024500000001000215ac3210');
INSERT INTO crawlpolicy.copies VALUES (1, 'https://shop.example/3', 'shop.example', '4fcf036358d62882', 1, 675, '[{},{}]', '\x28b52ffd6002025d0000000200cf0a8a0a5230ca40');
INSERT INTO crawlpolicy.dictionaries VALUES (1, 'shop.example', '4fcf036358d62882', 0, 4, '\x28b52ffd60b50bb51d0066615f20406bf336613f0d2bed956564d8ceb6c115b5898ac34c99fd53d57eaf1db7e64c5e005200520071b1297759ec79b42d845a6a29c6fdf2177bcb71b134392130e6365a0886b83eefe803580886741c8be30850102c8e63a12009882290200205c991a404435a8087e3825590b490141898e985ddcd4ca45e3eaa77e04f89a41080df2405856f199eb2b922663ce98dba5e8826fda78ea5cbf5daa0ddb2e10d6dbe110df44e86649c42349ddfb92df2517cd94009ee67647cb4e8cd458f3b43b488d9889c6ba50e717cf43434696bd211c704561743221208b66ab1d38525442504c81ed12ee6ec5c08b558556b0042d9ce355e273f5f8643db3ddfe89ca2499fb9dd924637b7f96123bf9ceb0ce4fbd8b1b3ee965b83bee565bbd92dcd378b9c1de975976ebe0bf70bcfb0a2181c87822407cd59ba6dc673c3b3d3eca024815051a0780c1fee5e67f99f36ae95fbe1f66d2f97a5d967d829dc6f7e087290b8a6ac621d536a29eebaac030f30d3acd482a9ff911b1c6dfe75a4d7d734098114a891928c0c891414a4a0a090610c918404198c49940f12a0c000819021c298880432a1f2282a2965380b36c6ec3a4b787b1727634931277cba47f8bc2862aabe3424287a0b8d5b120505acac41ad3cb25d2af430d87c82f787d4c3862059d5169b14f5b25889b2cafa449b9a862a61630ad74a04c7ac2c648ee5737b6a799e96cfd60a15c62f7ca13cf3122477d79ac4e24aa60744a56e5e487d5ce7b904b8c943f3092247b5e16fcce1c8ad731026309f11beec6cecf9c1843065f4f9c58e0a2f1835b103a13a7565400877df36fb667d77873e51067116927a7930391ebf56f3b983e9cb47c44a6e865bce0d33d0e2ffbdb239be22e7cf5c11587746ac612ef90bbbe1b6c4843e4cfd8fdaf8fcc1f24a6e203d54735a4bd66890dc44f294d6b4126da935fe7c8e516e8581d14cb7e9d2f1d7df4f81ce30178e14bb746448d301b9ec3b96f108cc93f7ff5bbc51142f353c137edac06332778200a867c7ae84e1c507774dc0bb00eca4849cb2ce25e222ce8b23e3eab05a4ecf8524d8ced4707eb2e8d6943d06b81358cf39dc3b5fd58aa73a60af3cfa8e6ae3621fac21b7be6bb45b749e589300bd44992dce65db31f883e3ee145be29cf6a0d0617926cf484e9a6af9b9f2c84aa03a64f62f21f1f625ef63655499d5a33ab2b6d6ed7c07a3874cd961966ed94149b4a012837edb28463aa077a3391c3d007cb4f14cf16e3a7027202c91517040e72ce3156293b1979cab6814e745cc48170595674198b9425efa3a9c4f2c50613ee1ca6a229a63ecc28d5101');
INSERT INTO crawlpolicy.format VALUES (3);
INSERT INTO crawlpolicy.hosts VALUES ('shop.example', NULL, NULL, 1798722063.419662, 1801314063.419662, '{"idle":0.13645437500008484,"gap":0.0,"latency":0.031222650866796663,"rest":0.0,"why":"","penalty":0.0,"floor":0.0,"hsts":false}');
INSERT INTO crawlpolicy.items VALUES (1, 'https://shop.example/', 'page', 'https://shop.example/', 'given', 5, 2, '["type","url","requested_url","seed","hop","status","fetched_at","title","text","language","snippet","translatable"]', '\x28b52ffd60f102ad0b008617401d70a76d03800229beede526d154e85b3e150a9a1254617f8c7852405584370036003700a9b360e6da49a636b462d10ccc370c2dc164fcb514b2a7360361ab0822d99e049620e0cef5c1fbcc05dcb96b679fb91fb8eedc97a1ef105f9217224a3022d7a2c0e49bfa653f8a64422145c356752bf4e4445e05a59a055614c198ec49c00014f7c8849561cbef45353e81645bcab1a8670ec03052115278ed0bc683bf2845056342ac6c9561513555428b7a044cef5ce4c3188ba32fc8084f14548147d5234469058d03090987733f3051ce241cce255fb2d1398b3357b8cf5d096cd46491fb8caab2e70c0acfe5bcce140c9c4b7e209267ee6be526676e7fe77e603120904219761e0f0b8d202505c520a10c5d328c9400680d3825c568f29349ec1809a30c26649c146465e701df083b38c21b01b2129584f4013af2b0e88876fc0f96d40dec8e04a77c710d03cf037c91359e83e7f6c0ca00279a5c8215e23ea3d8050c40cea5341b7231423e222b0e5a6a06');
INSERT INTO crawlpolicy.jobs OVERRIDING SYSTEM VALUE VALUES (1, 'shop', '{"seeds":["https://shop.example/"],"seeds_file":null,"pattern":[],"crawl_patterns":[],"crawl_regex":null,"process_patterns":[],"process_regex":null,"html_patterns":[],"scope":"auto","restrictDomain":true,"allowed_domains":[],"max_depth":null,"max_hops":null,"url_priority.only":[],"url_priority.skip":[],"sitemaps":"false","use_canonical":true,"extract":"page","rules":null,"include":[],"render":"never","bot_name":"crawlpolicy","purpose":null}', '{"columns":["url","type","requested_url","canonical_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","images","preview_image","translatable","directives","usage"],"delay":0.0,"bot_name":"crawlpolicy","obeys_robots":true,"obeys_directives":true,"only_new":false,"order":"learned","token":"5877bb94f6af46a0bee4676ad4228893","last_fields":{"url":4,"type":4,"requested_url":4,"canonical_url":0,"seed":4,"parent_url":3,"hop":4,"status":4,"fetched_at":4,"title":4,"text":4,"language":4,"snippet":4,"images":0,"preview_image":0,"translatable":4,"directives":0,"usage":0},"has_new_rules":false,"extract":"page","limits":{"max_crawl":null,"max_process":1,"max_crawl_per_host":null,"max_process_per_host":null},"holds":[]}', 2, 'limited', 1798722063.080346, 1798722063.425803, '{"outcomes":{"PENDING":3,"ROBOTS_BLOCKED":1,"ACCESS_DENIED":1,"OUT_OF_SCOPE":1,"OK":1},"pages":1,"sitemaps":0,"hosts":1,"items":1,"waiting":0,"stand_ins":0,"new":0,"changed":0,"unchanged":1,"vanished":0,"held":0,"partial":0,"partial_causes":{},"starts":1,"seeded":true,"openings":0,"urgent":false,"serial":7,"sampled_at":1798722063.383794,"saw_stand_in":false,"has_suspects":false,"settled_at":7,"concluded":true}', NULL);
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', 'starts', 0, '{}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', 'main', 3, '{}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', '?/', 0, '{"items":false,"leads":0,"idle":0,"tries":0,"waste":0,"evidence":0,"feeds":[],"views":{},"has_content":true,"doubted":false,"failed_at":null,"cut_reason":null}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', '!/', 0, '{"items":true,"leads":0,"idle":0,"tries":0,"waste":0,"evidence":0,"feeds":[],"views":{},"has_content":false,"doubted":false,"failed_at":null,"cut_reason":null}');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/', '05cfe2014f0a4b93faddede3d558408f', '\x28b52ffd60c9011d0b00769540224069ac031bb942410a90cd4cbd11d98df049bb0cb38b274215f801d925b00cc3ce05390037003300bc8f7ad493514dbae4bf6041fe5c86ebc8182a2a25c839426bf023c226114440c6395b6254b390a01a86618e9e4a89e031ac277649124162026dba86aaf394ae4d5d656ff5a0fb8faeca6dda8f112e7d9b7ae0e8838ee35adf0614492a21aaa04862d215006559100a351ccb614897011d1762a7173a33b6f2cff1a37ec15c3b70f13efae09c70ddb5db8e0dc8ec1a1d41a7b71dbc6fe164c3475f7fbe65ed3b909b1a4d73c9fba8147076382814c99248d8811d009252120895b4615b6ff908db3edddb5e682ffb3a637bed9d0664fb65fe82a219adf6192e2920700219a27610cdf8df2f291bd829129cfac515065e0ff0256b2407efed81970142f4730956c8fb8cdf050720cfa5241b72199189de8bc8ba029b198c2d19815a6e76030303650775e48036b24680735a0c345e700a5ef1ab07436002', '\x28b52ffd603c03a50d00665b4e22408bda06c07e286c6f35a95342ac4da3aa0b21e328c05ed35651f4c51659144577034b004000410008594368315e21b0044426d90cef3c89c824bfbd3ac9bb4727e4243a50a4808400bac24009168301c5131fb8e2201100a02c0500893c79465d9e447c1d43197e704d3d042279ae5be562118b514bab0bb2d6ddd2172f65e768bbcbc14d43ac0aaf10f0b0ca98f5b82dc8f8cd74918f18ab51f572e0f9f65baa5151618a0fe62fa8f85421dfb996f0aaf1119b52c38e5d6165f88db6496155891bb2f660babb9a4a4cf70daade8b2933c8aa3cbda19cf4c8d114bdee3e319a6e14f98dc54e198b58195f45d177b6f60ecf28010a0a1981e4894420afc9138124f9de589dce4bc9f3863bc92fd2d67d4cb9f3ec362cc905c757e3ecf2282c927c6794b1f2e49d5bece549f64cf28c360cd3cd93876559013320804221761ea646ca0b972048499971482c43b70ca327005a034e89188dfce4881d4fc23803091925a559d979c037c20e8ef04680ac444f426a80ae7950744433fee74bca06764642a7bcb88681f701bec81ae5e0657b606580125d2e410b619f91ed820390e4529ecd5c8c918fcc0a836c86a9af8902');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/1', '5380dedebe76f3cf89d95f32744f8a51', '\x28b52ffd602a017d09004691341f7035ce01347a68ec024d820d692d97b4b611aefe07f26bfbbfb190545562062f0029002900c740931e8324c863a08b1e292049a210d22892c2d047bc4dfaa1e392988281c42c0bf3e1255503b254b2855d6ad025d03e0d9b7c3046b85a74884cacb7ad86b9c9de668cdeb0c9cd685bbe0b6ce75bcc84ca8d7c966f01198980cc0ed1b0adb7bdeccbc5f7e738fb1074a81fdf7226badf8720b8ee30d72abae739447df56c710e0cf388b7495a5882822803f9b19652000c4d86a224ed75a27bdb0eb37bce8c6d94efacd7b9c3ce8973af0a2620500241689c079e206522a1ae81c519b8bc678e81033a13bc6e205757754ee071fc1262b9ba4c780de8ecea2e17c038fe3692ed3d9032978fb924edb9d53400d845c31333745862048a72d30dac18241a4c73814c0e0c8109', '\x28b52ffd603103a50d00b69949214069dc06713811b8db5d8ad4ff18be35b3515415612b5c98868db02c998661003747003c003c009182da7b85770a984127bc33c96faf4ef22eea64a444200e840938000eca1270280c720631702008a28703e22020409029dfa8cb9487e1eb1e4d78c135e7190cc973dd4e26120177ee8edf4c1723e6f39d6bcb1bb558e9f53cd0e32b8fe29d022c7c9d3edc1864adbb2d4eaf0526c5ea2cdc505131c57ee7c6a0e25307d915ca78a731290bac2dab0c46df5505bfbbb116315dbe8a72c71ea821edc5949bddf57c95d287ec8ab579a3bed19755c145db5d0b6ecec254d559d597d5ec6c2d720707d960646a34180fcad46024f9ae58bd9c97ca74883bc9afa2adfb987267da855892088b2fc5d9653a4824f9dee8b332e59d5bec654af64cf28d420dd3cd3a2040426248bd0da62ae5cd25662342cd990330c33a830f035648068e39f49e81ff80ef17fc88f15f15f09e416709970af04c7578082795d3019e5c5e05f86314194c077c061432f09a9489843a0d2cc980f21e720c0ce84ef0aa815caeea3e8197f14a88e5d221c303a1bb5c0073fcc148b6f7448a5c3eb9f0906d0c00faa2744ef08f24a671535f7506');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/2', 'e6357524335a004d0242e8c4af72389c', '\x28b52ffd602a01950900f65034204087b80d98ae032a84a5487ddda11708f7de5174aea801f5b77658198761b8372f0029002700844c8910d00011422a7924811c0e4900168ec351c843ac2b3deaa7a4e5a0202d8ac21cb594a9582b8148a8af54a412fde7f983cd31fac5e6b106a633513f102aaaa6c8cc1c5484b4c1f6c618df3c2458fc429df1cd00220167f019fdf75c7f1dedafc31e9e1f75cebb7f08ceadeb7659b3b605838eb3520a6173ef39a6ddc2cb728875a5342883303c590b9018142908644a922465c329bdd3ced05e28d6ab8faf3a72dbda6cabe398172820400262186a1db2faf84347069c0e005d8069d61889fe322b725439c08ec4e848a4733177a93d4077d61eb27ec4c30cdf19ea00e08fa4807b2ee70a67a018e043b407159d4eab4e3363b06546a0969bd1c08341da60860b2c7260984c', '\x28b52ffd6031034d0d00661949215089aa03a01fc89a30cb5d7a88d9a5bb5c83c6a8aac7b83f331e5e72526666d61346003c003c00e7fc42d00a3ae1ad4713064df4dcab13fd7bb4428e0628104981501c0692c0d10101b0506a0021b0402a202516571cf4e8957d7a3461383fb6092f3cb744832189af7b5106237f8f335ce4105a90b7292be617822c9c95da98cd75bb04dd41c2bff797cda53dcaa59723cf13035fcc4dd5369917cbcdb84bb6b7c5f9a5f381f28a0aac470bf02b2d2b8d31cd6c36f7689bb8fb088f336fe3706acfda9b858a5a106df315641c82bb20b8cca57ec36fe0bb1d3c620b8fd8ea3cbf656784028d8646207a22114864f4442089c637abd3e1527acec04ef48cb697635bd87a989996a881e3ab397c7a1a8c44e395654b8ffebdd5a21e6dd744af2ca3b40d3620502241a69907a697f2e6251c4b2af3ab086192f1301d800fe547b4f78c86b5103d0e7c921a0fc039807106b1091008e81e800c3206840cd84580acbe7de8e8809301601560c91a03d11fb23a471503ec408c0e89f417735e6a0fd0cdda4bd68f7894e153863200989157c02517b9c219a806f8109d4734908e2f3eb76dea8bcd');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/3', 'c6d22eb8cec082a5c7cd9ae9e6151c44', '\x28b52ffd602a01bd09003651352050875607633c1db20cb8036fed33ddbdda033b3313a00bdbe7c301099999694e310029002800aa80125285344855400b3aa2204a190e791014e1407f565d3a837b49cc41416296659701134289c371280004b150022d01f08db5497ee3713afd06327dbb2f909a0d6a1230dfa5e6a34e7ed7fa22ef7412ac7cd31eafbc139001ee2d4b18bb23eb8ef95da8e2db9a3e8f9ff282bf149adafb060fdff21b71198c4cbf084dfb7274190cf367d525d412a614852588824812c41b4a88c190503fe7e8de0f2a37bb4fc1d16150fb794e33232e56c705292060022934ad0371191065f02105f4610432408f0a41ccf065c28a067005a4d688f93052736165083380039c815c201000197896cb2283ade2b95977ce652eae047ed0bddda0a3cb1766685870046ab9d906460cd206b35fe0c881e13101', '\x28b52ffd602e039d0d0096194921406bdb06782c7cdb5b4d64a56df6b36d75f10987e1f9199665b944b1451645d1dd46003b003d0009bfa8c509cf2430856e782792df5e8de45da3d3813291508a810101829200a8f4835490045222504f042024032a2512e51775897200f1758d36fce01af31008e4b96e26158afa162f65c74f8da2f65eb1b3b5fca76dc25aa24f097858d4979b82ec8a7541feb318995e0c44dfee33a0a2628a0de62ba8f894c16f4a7778a6b1119b280fec8f32bf992e6b292d668dd38ef6fbea4dac0da3297dd3efdc94f762ca0beeae861b9330edb79866a725564651d626c85a774bba1b7e9d364a058b453e1c891e0fc773123d1c48be3fab93f35289ee7023f94ddaba8f2977a25d8721b9c0f87ace2ed14281e4fba2cd4a94776eb19728d913c92fea2c4c033b2060229961e601a62fe5854b029054e61787221922207b8067179824632c32def3365c68ac3224c3c7d9c7d72e0723837063a84058b517309a16c88d9d03bce68a930121834f52400e3f7043ef8520ccf099b07a03ba02aaf5c47c8f84b99019c207801c50062c940b022003cfb92c65b0299e2beb6eb9c8c54106a4cac824291e37f3252776b9a9c43b03');
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/', NULL, 'https://shop.example/', NULL, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/1', NULL, 'https://shop.example/', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/2', NULL, 'https://shop.example/', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/3', NULL, 'https://shop.example/old', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/locked', 403, 'https://shop.example/', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/old', NULL, 'https://shop.example/', 1, 'https://shop.example/3');
INSERT INTO crawlpolicy.queues VALUES (1, 'shop.example', 3, 1, 1, 'LIMIT_REACHED', 'max_process=1 was reached', 2, '{"answered":["https://shop.example"],"requests":2,"back_offs":0,"gap":0.0,"latency":0.0312}');
INSERT INTO crawlpolicy.robots VALUES (1, 'shop.example', 'https://shop.example', 1798722063.2761447, '\x28b52ffd2021090100557365722d6167656e743a202a0a446973616c6c6f773a202f707269766174650a');
INSERT INTO crawlpolicy.samples VALUES (1, 1798722063.149922, 0, 0, 1);
INSERT INTO crawlpolicy.samples VALUES (1, 1798722063.288581, 1, 1, 3);
INSERT INTO crawlpolicy.samples VALUES (1, 1798722063.383794, 1, 1, 3);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/1', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, 'main', 1099511627778, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/2', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, 'main', 1099511627779, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/old', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, 'main', 1099511627780, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/private', 'shop.example', 'ROBOTS_BLOCKED', 'robots.txt line 2: Disallow: /private', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/locked', 'shop.example', 'ACCESS_DENIED', 'HTTP 403 in an earlier round; restart=true tries it again', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, NULL, 0, NULL, NULL, NULL, 403, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://else.example/', 'else.example', 'OUT_OF_SCOPE', 'outside the seeds'' sites (scope=auto)', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554448, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/', 'shop.example', 'OK', 'is a seed', 'seed', 0, NULL, 'https://shop.example/', 2109211, NULL, 0, NULL, NULL, NULL, 304, 1, 0, '2026-12-31T13:01:03+00:00', NULL, NULL, '05cfe2014f0a4b93faddede3d558408f', NULL, '5b7f51f342a36995');
SELECT pg_catalog.setval('crawlpolicy.jobs_id_seq', 2, true);
SELECT pg_catalog.setval('crawlpolicy.workers_id_seq', 2, true);
ALTER TABLE ONLY crawlpolicy.catalog
    ADD CONSTRAINT catalog_pkey PRIMARY KEY (job, key);
ALTER TABLE ONLY crawlpolicy.copies
    ADD CONSTRAINT copies_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.dictionaries
    ADD CONSTRAINT dictionaries_pkey PRIMARY KEY (job, host, name);
ALTER TABLE ONLY crawlpolicy.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY crawlpolicy.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (job, key);
ALTER TABLE ONLY crawlpolicy.jobs
    ADD CONSTRAINT jobs_name_key UNIQUE (name);
ALTER TABLE ONLY crawlpolicy.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY crawlpolicy.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (job, host, name);
ALTER TABLE ONLY crawlpolicy.losses
    ADD CONSTRAINT losses_pkey PRIMARY KEY (job, key);
ALTER TABLE ONLY crawlpolicy.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (job, host, answer);
ALTER TABLE ONLY crawlpolicy.openings
    ADD CONSTRAINT openings_pkey PRIMARY KEY (job, number);
ALTER TABLE ONLY crawlpolicy.pages
    ADD CONSTRAINT pages_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.past
    ADD CONSTRAINT past_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.pending_copies
    ADD CONSTRAINT pending_copies_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (job, host);
ALTER TABLE ONLY crawlpolicy.robots
    ADD CONSTRAINT robots_pkey PRIMARY KEY (job, host, origin);
ALTER TABLE ONLY crawlpolicy.samples
    ADD CONSTRAINT samples_pkey PRIMARY KEY (job, at);
ALTER TABLE ONLY crawlpolicy.suspects
    ADD CONSTRAINT suspects_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.urls
    ADD CONSTRAINT urls_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX catalog_pages ON crawlpolicy.catalog USING btree (job, url, "position");
CREATE INDEX copies_packed_with ON crawlpolicy.copies USING btree (job, dictionary, host);
CREATE INDEX copies_sources ON crawlpolicy.copies USING btree (job, host) WHERE (is_source = 1);
CREATE INDEX dictionaries_named ON crawlpolicy.dictionaries USING btree (job, name);
CREATE INDEX hosts_leased ON crawlpolicy.hosts USING btree (worker) WHERE (worker IS NOT NULL);
CREATE INDEX items_in_order ON crawlpolicy.items USING btree (job, serial, worker);
CREATE INDEX pages_digest ON crawlpolicy.pages USING btree (job, digest) WHERE (digest IS NOT NULL);
CREATE INDEX past_children ON crawlpolicy.past USING btree (job, parent) WHERE (parent IS NOT NULL);
CREATE INDEX suspects_alike ON crawlpolicy.suspects USING btree (job, host, answer);
CREATE INDEX urls_digest ON crawlpolicy.urls USING btree (job, digest) WHERE (digest IS NOT NULL);
CREATE INDEX urls_held ON crawlpolicy.urls USING btree (job, awaits) WHERE (awaits IS NOT NULL);
CREATE INDEX urls_queued ON crawlpolicy.urls USING btree (job, host, lane, rank) WHERE (lane IS NOT NULL);
CREATE INDEX urls_stale ON crawlpolicy.urls USING btree (job, stale) WHERE (stale IS NOT NULL);
CREATE INDEX urls_twin ON crawlpolicy.urls USING btree (job, twin) WHERE (twin IS NOT NULL);
