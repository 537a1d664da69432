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
CREATE TABLE crawlpolicy.details (
    job bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    item_key text NOT NULL COLLATE pg_catalog."C",
    card text NOT NULL,
    page bytea NOT NULL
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
    awaits text COLLATE pg_catalog."C",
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
CREATE TABLE crawlpolicy.listings (
    job bigint NOT NULL,
    url text NOT NULL COLLATE pg_catalog."C",
    round bigint NOT NULL,
    next_page text,
    records bigint NOT NULL,
    stated bigint,
    led_to text,
    held bytea NOT NULL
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
    twin text,
    input text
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
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/', 'https://shop.example/', 'shop.example', 0, 1099511627783, '206fd01297e4e2e748f5a87eb321c79b', '["type","url","requested_url","seed","hop","status","fetched_at","title","text","language","snippet","translatable"]', '{}', '206fd01297e4e2e748f5a87eb321c79b', '["type","url","requested_url","seed","hop","status","fetched_at","title","text","language","snippet","translatable"]', NULL, '{"type":null,"url":"https://shop.example/","requested_url":"https://shop.example/","canonical_url":null,"seed":"https://shop.example/","parent_url":null,"hop":0,"status":200,"fetched_at":"2026-12-31T20:46:30+00:00"}', '\x28b52ffd60f102ad0b008617401d70a76d03800229beede526d154e85b3e150a9a1254617f8c7852405584370036003700a9b360e6da49a636b462d10ccc370c2dc164fcb514b2a7360361ab0822d99e049620e0cef5c1fbcc05dcb96b679fb91fb8eedc97a1ef105f9217224a3022d7a2c0e49bfa653f8a64422145c356752bf4e4445e05a59a055614c198ec49c00014f7c8849561cbef45353e81645bcab1a8670ec03052115278ed0bc683bf2845056342ac6c9561513555428b7a044cef5ce4c3188ba32fc8084f14548147d5234469058d03090987733f3051ce241cce255fb2d1398b3357b8cf5d096cd46491fb8caab2e70c0acfe5bcce140c9c4b7e209267ee6be526676e7fe77e603120904219761e0f0b8d202505c520a10c5d328c9400680d3825c568f29349ec1809a30c26649c146465e701df083b38c21b01b2129584f4013af2b0e88876fc0f96d40dec8e04a77c710d03cf037c91359e83e7f6c0ca00279a5c8215e23ea3d8050c40cea5341b7231423e222b0e5a6a06', NULL);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/1', 'https://shop.example/1', 'shop.example', 0, 1099511627785, '9552622a888176fe8fb14cb2014f8166', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', '{}', '9552622a888176fe8fb14cb2014f8166', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', NULL, '{"type":null,"url":"https://shop.example/1","requested_url":"https://shop.example/1","canonical_url":null,"seed":"https://shop.example/","parent_url":"https://shop.example/","hop":1,"status":200,"fetched_at":"2026-12-31T20:46:30+00:00"}', '\x28b52ffd60e502c50b00e6153c1d70a76d03e836f06d2f3489a664092611d153dea00a1b23c478f1f4ff42330033003200ca7005711687d7e5a1cdeb765e85cb6b59dc1e49be177d0971d97a742f06b6a011de585020000d5e5b35167c4a8606cf92c64386a5aa0cbc8ab3c9897e54ef57e9f1193be3f7a65ec27c3e63eb3c21c5442bc3381a9f30f25e0c1cc095a5c1ab70bbbad7293a7b34f89447da542c08b0eb68162eb96a22fceeb52bd93c5782385be3e8235b6d725255c615a16cb7479ce9095d932b277101090907834fd90e2c090783ed88ea735608cb0f6e8357223bb56d7263513dd6e081e10a39332c060406db531a0a0b9e31b50d0b0638204042620474376f84361b110ace0c801956197c1db0223370c4a1bf0cfc06fcbbe0478effb680b70cba255c2ac099eae6218c540e07f8b9bc0af0ff2832980cf80e2864e03d291308750d2ccac0f25e720c0ee84cf0d6404e57759fc0cb7825c4727534e135a0cbd51d2e8039fe7a24db7b22452e9f5c78c83606007d513a27985fe509', NULL);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/2', 'https://shop.example/2', 'shop.example', 0, 1099511627787, '06e72c5db7819dd7310be8c90616c165', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', '{}', '06e72c5db7819dd7310be8c90616c165', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', NULL, '{"type":null,"url":"https://shop.example/2","requested_url":"https://shop.example/2","canonical_url":null,"seed":"https://shop.example/","parent_url":"https://shop.example/","hop":1,"status":200,"fetched_at":"2026-12-31T20:46:30+00:00"}', '\x28b52ffd60e5026d0b0086953b1e6049db060876d06c6f34891d262393647b0a0e01e0045263a58d0a025f01320031003200ad0c574e1cccdae5a1cd5355c6e5b52c6ebf4aef455f72ee095defc5c016b4c21b0b0a04a0c16babc6824fc9d0e059d278087a84dfbdf8c748fe3154df95a5713de72cb9729e758e62cd4daadd8b8103b82294ed76752f8217c2f1193bbb5d44fe5c117b34f89447da542c08c057446a5ae3e8236f57b2495cbb9f905c3511c34279638f2427a4f864eb111feb701687d358441f090b0b07834fd90e2c0b0783ed886ae2ac10961fdc06af273bb56d7263513dd6e081e10a39332c060406db531a0a0b9e31b50d0b063420602221d3ca032f08cdb1a4023f0b1026190fd30150feb9be2534b0856872e0436a6c00fe018c3288448024a07b8033c81c1036601f01b2faf8a1a3034e0d005580296b8c447fcdea1cd50cb033313a23d25fcc79a93d40276baf593de251864f19ca00a046ba80432e728566a00ef04974ded140bab998b7f309', NULL);
INSERT INTO crawlpolicy.catalog VALUES (1, 'https://shop.example/3', 'https://shop.example/3', 'shop.example', 0, 1099511627789, '8bd3c918ed4bb2b5b7ebd0cf9466fd88', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', '{}', '8bd3c918ed4bb2b5b7ebd0cf9466fd88', '["type","url","requested_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","translatable"]', NULL, '{"type":null,"url":"https://shop.example/3","requested_url":"https://shop.example/old","canonical_url":null,"seed":"https://shop.example/","parent_url":"https://shop.example/","hop":1,"status":200,"fetched_at":"2026-12-31T20:46:30+00:00"}', '\x28b52ffd60e202cd0b00f6953c1e80a769039f3f7e5bd969b41d4fdab6242d4322750c5c85fa771007e6520234003200320069b073edbe81a1a5453b30ff30b485895d11fa624fda0ec88ea464644f0a3bd007ef3b170070c55d3bfbce1dc1e58afb72e843048cc971a41ab6aa5b19ddcaae0b2a29e14a4ee4858f14346c7dda6f2abf516aac32f0a86004245d591db64f8c88f19b644b3abfe28e20832cea9d23ec1b647e2fea2a849257619ac15ecf56c4a81854c22bbdceea78e72223a69a0aabc458ec954933a3508904a2b823b8983b094471eb4db671ce74e70c777157848dba16b9efa8325b5c81e1d99c973b0402c5ad23a8e49dfbb2e4ae3bb701382070229959e6012f081d802405be1814ca1001d9033cbdc024196391f19eb7e1426391a119be671fbf5639980c428fa122c2aabe806d5a3037761de02d571c0d88197c910272f8811b7a2f0461866f09ab1bd01570ad27e67ba4cd85cc103e00cc803258a11c12801978cd6521834df15c5977c8452eae32205c463449f1a6995c5064', NULL);
INSERT INTO crawlpolicy.copies VALUES (1, 'https://shop.example/', 'shop.example', '376d997225ade544', 1, 847, '[{},{}]', '\x28b52ffd60ae026500000002007b71092b48c1280301');
INSERT INTO crawlpolicy.copies VALUES (1, 'https://shop.example/1', 'shop.example', '376d997225ade544', 1, 673, '[{},{}]', '\x28b52ffd600002650000000200cd14022b48c1280301');
INSERT INTO crawlpolicy.copies VALUES (1, 'https://shop.example/2', 'shop.example', '376d997225ade544', 1, 678, '[{},{}]', '\x28b52ffd6005024500000001000215ac3210');
INSERT INTO crawlpolicy.copies VALUES (1, 'https://shop.example/3', 'shop.example', '376d997225ade544', 1, 675, '[{},{}]', '\x28b52ffd6002025d0000000200cf0a8a0a5230ca40');
INSERT INTO crawlpolicy.dictionaries VALUES (1, 'shop.example', '376d997225ade544', 0, 4, '\x28b52ffd60b50b8d1d0056215f20406bf39eb29f8695f6ca32326c67dbe08ada44c52198dffea96abfd78e5b73265e005200520071b1297759ec79b42d845a6a29c6fdf2177bcb71b134391d34e6365a0886b83eefe803588885741c8ce308381486828071240888229020028ae44852622129c0c3b162152429a48405667a61773313a9978fea1df853222d04e0372921216f199eb2b9226e3ce98dba5e8826fda78ea5cbf5da40bb658337b4f94634d03b1b92710ad1747ee7b6c847f165034a703f23e3a3456f2e7adc19a245cc46e45c2b7588e3a3a7a1495b938e3822b0ba18129108b66ab1d3852544a503c81ed12ee6ec5c08b558556b0042d9ce355e273fdf8643db3ddfe89ca2499fb9dd924637b7f96123bf9ceb0de4fbd8b1b3ee965b037dcbcb76b35b9a6f16393bd2eb2edd7c17ee17cfb0a2141c87822406cd59baedc633c3b3d3eca0248170a1583c860f77afb3fc4f1bd7cafd70fbb697cbd2ec33ec14ee373f04495c5376b18e29b514775dd681079869568ac1d4ffc80c8e36ff3ad2eb6b9a048113a891928c0c891414a4a0a090610c818404198c49940f12a0c008819021624c44029950f95352aa1c0b36c6ecba44785b17626335662e7da00ffbf92de2aebea40428fa098d5b120501abac41c51cce2e177a0cd83c02ef27d6c38500af0a924da67a59acbc595d7c224d298626c16362d02a0049561832fde5d33d4979ca1662bb8581e321be551e7009c9c9b5616265a5cd4951b1505e247ddcf2d82bdcd4216582d851fa4c32e838427b0e4204c630c2f74e8e9e1f62100a8f06bfcad1f082f1221612ae9757068548f76d6c5fdb17769427c760c520a41e0f26c7f7ab35bf74b049f99c58d50dbde5a69d062afeb06768aebcc8fc60eb807487c76ae9127473b7f09728d07754fc291bff3dd858d90db487760e6ca91b0d889b489e129d16ed96e0369cd319855618c8617a4c974c7ee3fd141886b97da4a84167873dddcbf1ef288f471cde6a3fbec532057429f34278dea63de667e70908bc3f9624dcde7a80d9040c0ba04b4a2033eb402286e0407c19b1eea7e5f45c48b376a486f23b45b7a6ee31003b21ef0d87c6f36d4d789a0076ce2375ec4d8add61ddf1e55b458f25e7f51a06e8d5657665971d67145ba7d812e7b407ad0e2b15794672d254cbc795475612d521b17fc988b72c591f2be3ca583dbe236b69dd6e74d8de61ca261769c9ee40a885951ce8778c62a4cb7a3790a3ca53800f35c214af4d077202dec2320a06e8b23272c136397bd9f98f46555e94196951d0f22c08285708a5afd8f96c3555cd13eea826a279cb2e602d15');
INSERT INTO crawlpolicy.format VALUES (3);
INSERT INTO crawlpolicy.hosts VALUES ('shop.example', NULL, NULL, 1798749991.525863, 1801341991.525863, '{"idle":0.03471301500030677,"gap":0.0,"latency":0.010161910199894918,"rest":0.0,"why":"","penalty":0.0,"floor":0.0,"hsts":false}');
INSERT INTO crawlpolicy.items VALUES (1, 'https://shop.example/', 'page', 'https://shop.example/', 'given', 5, 2, '["type","url","requested_url","seed","hop","status","fetched_at","title","text","language","snippet","translatable"]', NULL, '\x28b52ffd60f102ad0b008617401d70a76d03800229beede526d154e85b3e150a9a1254617f8c7852405584370036003700a9b360e6da49a636b462d10ccc370c2dc164fcb514b2a7360361ab0822d99e049620e0cef5c1fbcc05dcb96b679fb91fb8eedc97a1ef105f9217224a3022d7a2c0e49bfa653f8a64422145c356752bf4e4445e05a59a055614c198ec49c00014f7c8849561cbef45353e81645bcab1a8670ec03052115278ed0bc683bf2845056342ac6c9561513555428b7a044cef5ce4c3188ba32fc8084f14548147d5234469058d03090987733f3051ce241cce255fb2d1398b3357b8cf5d096cd46491fb8caab2e70c0acfe5bcce140c9c4b7e209267ee6be526676e7fe77e603120904219761e0f0b8d202505c520a10c5d328c9400680d3825c568f29349ec1809a30c26649c146465e701df083b38c21b01b2129584f4013af2b0e88876fc0f96d40dec8e04a77c710d03cf037c91359e83e7f6c0ca00279a5c8215e23ea3d8050c40cea5341b7231423e222b0e5a6a06');
INSERT INTO crawlpolicy.jobs OVERRIDING SYSTEM VALUE VALUES (1, 'shop', '{"seeds":["https://shop.example/"],"seeds_file":null,"pattern":[],"crawl_patterns":[],"crawl_regex":null,"process_patterns":[],"process_regex":null,"html_patterns":[],"scope":"auto","restrictDomain":true,"allowed_domains":[],"max_depth":null,"max_hops":null,"url_priority.only":[],"url_priority.skip":[],"sitemaps":"false","use_canonical":true,"extract":"page","rules":null,"include":[],"render":"never","bot_name":"crawlpolicy","purpose":null}', '{"columns":["url","type","requested_url","canonical_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","images","preview_image","translatable","directives","usage"],"delay":0.0,"bot_name":"crawlpolicy","obeys_robots":true,"obeys_directives":true,"only_new":false,"order":"learned","has_listings":false,"has_records":false,"token":"3dba8965fb5b4e74b89eb85f540c8cf7","last_fields":{"url":4,"type":4,"requested_url":4,"canonical_url":0,"seed":4,"parent_url":3,"hop":4,"status":4,"fetched_at":4,"title":4,"text":4,"language":4,"snippet":4,"images":0,"preview_image":0,"translatable":4,"directives":0,"usage":0},"has_new_rules":false,"extract":"page","limits":{"max_crawl":null,"max_process":1,"max_crawl_per_host":null,"max_process_per_host":null},"holds":[]}', 2, 'limited', 1798749991.406422, 1798749991.528301, '{"outcomes":{"PENDING":3,"ROBOTS_BLOCKED":1,"ACCESS_DENIED":1,"OUT_OF_SCOPE":1,"OK":1},"pages":1,"sitemaps":0,"hosts":1,"items":1,"waiting":0,"assembling":0,"undetailed":0,"same_key":0,"stand_ins":0,"new":0,"changed":0,"unchanged":1,"vanished":0,"held":0,"partial":0,"partial_causes":{},"starts":1,"seeded":true,"openings":0,"urgent":false,"serial":7,"sampled_at":1798749991.493496,"saw_stand_in":false,"has_suspects":false,"settled_at":7,"concluded":true}', NULL);
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', 'main', 3, '{}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', '!/', 0, '{"items":true,"leads":0,"idle":0,"tries":0,"waste":0,"evidence":0,"feeds":[],"views":{},"has_content":false,"doubted":false,"failed_at":null,"cut_reason":null}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', '?/', 0, '{"items":false,"leads":0,"idle":0,"tries":0,"waste":0,"evidence":0,"feeds":[],"views":{},"has_content":true,"doubted":false,"failed_at":null,"cut_reason":null}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', 'starts', 0, '{}');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/', '05cfe2014f0a4b93faddede3d558408f', '\x28b52ffd60d4011d0b0056d53f215049ac031b998e00294336b3b7c60f773f83b2335334a306f636f8c3099999194e390036003300bc8e7ad493514d3ac4ff018bfcb98ad7b2714c540238cef259841b323ae838082039a74b8c6a1a1654c330cc115429193808fb6115806490986ebe85aaf3849e9bbadae06a42f71d5d85d6695fcac8f46e6ac25218d77aad77057a24950e65d02331e90922519445401143319074282df7e1d5fb9c5b5be8f0f1a53ed15eafc8781d8571cec8fefa6dcb45647e8b8ee2ea75062f4c3ca8a3a3b03fe1b2f6d7f3a6060d7304558368edc0d68240926520c041104925874525ede8185cbec2bacf07b713dadbceaed866fbb5886dbfcc674f34a3d5bee2052a20800219a2f522779c447bfc0f4b2a0dec8c64a77c7115030f07f898359e83f7f640cb00217ab9042be47d46ec820620cba5241b73199389df8b9475053433065b3e0295b9690d7c0c940ceaf6016ba44600e7b410681c7018bc62530f86c704', '\x28b52ffd604d03ed0d00261c5022408bda06c07e286c6f35a95342ac4da3aa0b21e328c05ed35651f4c51659144577034d00420043008d0f84ac21b418af10580222936c86779e446492df5e9de4dda31372121d28524042005d61a0048bc180e2890f5c7190080050960280449e3ca32e4f22be8ea10c3fb8a61e02913cd7ad72b108777846598c5a5a5d90b5ee96be78293b47db5d0e6e1a62557885808755c6acc76d41c66fa68b7cc4588daa9703cfb7df528d8a0a537c307f41c5a70af9ceb5845701ba79f2b02c6b536ad8b12bac0cbfd13629ac2a7143d61e4c77575389e9be41d57b3165065995a73794931e399aa2d7dd2746d38d22bfb1d82963112be3ab28faced6060a0a7fabcbf95b5d4e4620792211c86bf2442049be3756a7f352f2bce14ef28bb4751f53ee3cbb0d4b72c1f1d538bb3c0a8b24df1965ac3c79e7167b79923d933ca30dc30234208042a1661edd724cdf95175a41909232e39058866e328c9a00400d38256234f29327762c09c30c1232420a6765e7808f083b18e11101b2101509a901bae441d111cdf89f2e291bd83d129cf6e23a06de0ef0216b2407efed8197014eb4730952887d46bf0b0e40caa56c367231221f292b0cd60c535f1c05');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/1', '5380dedebe76f3cf89d95f32744f8a51', '\x28b52ffd6035018d09001651341f504755078376edad0cd9c0db18e1e614ceeccc58988233c36187133233339c30002900280047a1963a0a35d0a3508c3a4240924459d42012c25097789ff5a927b39a8382d5300cf3049752058439c91296a982620272a38e8fc23867646e3e83aed6eb58475d6d70754aeff8e8aab44ee109b6f56eeac1d19dfca677031a6a88cccfd0d131b8bdedec4d78f858fb525ef6275cd643f7fb524676a8bd76e68ba249ea3bd112e70df30457132040f8c39ac19e5d0094452d435196ea85e683db10f38bceadada4f0ad173ad4ce8773af132720500241689c072997c38b0f4e7cd98db1d801ebf7cc3170406782d70de4eaaace093c8e5f422c579709af019d5ddde50218c7df46b2bd0752e6f23197a43db79a0600bb687862860e4b8c40516eba8115834483692e90c981213001', '\x28b52ffd604203ed0d00765a4b214069dc06713811b8db5d8ad4ff18be35b3515415612b5c98868db02c998661003748003e003e004e63a4a0f65ee19d0266d009ef4cf2dbab93bc8b3a192911880361020e8083b2041c0a839c410c1c0882e8e1803808081064ca37ea32e561f8ba47135e70cd790643f25cb7938944676b91efdc1dbf992e46cce73bd796376ab1d2eb79a0c7571ec53b0558f83a7db831c85a775b9c5e0b4c8ad559b8a1a2628afdce8d41c5a70eb22b94f1016f146a986ea62cb0b6ac32187d5715fceec65ac474f92aca1d7ba086b417536e76d7f3554a1fb22bd6e68dfa465f5605176d772db8390b535567555f56b307077fab4cfa5b65523618991a0dc68332351849be2b562fe7a5321de24ef2ab68eb3ea6dc9976219624c2e24b7176990e1249be37faac4c79e7167b99923d930c3b2040426248bd0d5dc931d52b6f5a311b116ace1c8019d6197c18b0423270cca1f70cfc077cbfe0478cffaa80f70c3a4bb8548067aac34338a99c0ef0e4f22ac01fa3c8603ae033a09081d7a44c24d46960490694f7906360407782570de47255f709bc8c57422c970e191e08dde50298e30f46b2bd2752e4f2c985876c6300d017a573827f24318d9bfaaa33');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/2', 'e6357524335a004d0242e8c4af72389c', '\x28b52ffd603501850900c610331f6035d601334e03a41cbb9dc922d33e4ea32900701eb856e5af06084b92ac122e00280026002821454882540494a02b44150a07401a83c2c040775859fad331494ac140529284f97909a1036388015967e880924df3261f5cf49b4c6c8a4c5f9e6e9cd45c4f93b9b9d47494c9f7d738cfc45c6c1eb1ce79462015214ff46384fd75da5fd7629e1b75e7dd378b73ebc2ddd6ac0fd19cc1792d75f2c118e1d290653f0af3f392b26b5c3135042cb2d862a0741c47420ab8f4ee3da18d58ad57237ff503b795d9560797f8040729205002310c710794235bb7befcd0a10127078028c0226b8c447fcefa1c550fb033313a23d25dccb5d41aa0336b8f593be221c3970cf500e04652c02197738532500ef041b4978a4e4fabae9951d8322350e62636f060901c4c7c814c0e0c9309', '\x28b52ffd6042039d0d0026da4a215089aa03a01fc39a30cb5d7a885964b79c8398c88c89717f663cbce4a4ccccac2748003d003e0057d439bf10b4824e78ebd18441133df7ea44ff1ead90a3010a44522014878124707440002c941a40082c900a4889c515073d7a659f1e4d18ce8f6dc20bcf2dd16048e2eb5e94c108cbce08fd3dce7091436841dea6ac985f08b270566a6336d7ed12748e847fef2f9b4b7b944b2f843c4f0c7c313755db645e2c37e32ed9de16e797ce07ca895e594669cb7ab400bfd2b2d218d3cc66738fb689bb7ff038f336084eed597bb350510ba26dbe828c4370170497b9d46ff80d7cb783476ce1115b9de7178dc623afe33cf23a8e46207a22114864f4442089c637abd3e1527acec04ef48cb697635bd87a989996a801c25773f8f4341889c62bcb961efd7bab453ddaae013720502241889907dd724c7fe5cd56389654e67711c224e3613a001fca8f68ef190d6b217a1cf824351e806700e319c4112010d037a019640c081bb09f00597df8d0a101a706802bc0943546447fca4a8eaa06d899185d10e92ee6b2d41ea0236b6f5919f130c3b70cf500e046a280532e738565a00ef04574de68201d5f7c6edbd4d79801');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/3', 'c6d22eb8cec082a5c7cd9ae9e6151c44', '\x28b52ffd6035019d090016d1331e6047ec73cec2441a5ca3666d85d4276e0500ce4303bdd0c5688d0000c103300029002800ab4009ad4211741528416c04186b1d0555c4221462a7f7257efc93a4241c242549ba1f99103214945a00860043069404929defa2ce87e80a3f1668e2fe67025d7572d5c09d9fae3a0b959b316e94e1ab01535e5c74a60c07342f765339ff67fb9fcadd2cc3eddc3ad1e37ae3cc98d5fd662759c6763ecc6e72b665462c8edbe7d34af72393b214d256536b2088528b2c4ac67124f40efb7cfc51ae2fdd91f1099bdc77227c7f26f3852f2a2060022934ad0395f3745c0644197c48017d18810cd0a34210337c99b0a2015c01a935623e8cd45c5819c20ce000672017080440069ee5b2c860ab786ed69d73998b2b811f746f37e8e8f285191a161c815a6eb6811183b4c1ec17387260784c', '\x28b52ffd603f03e50d0056da4a21406bdb06782c7cdb5b4d64a56df6b36d75f10987e1f9199665b944b1451645d1dd48003d003f008d8d845fd4e2846712984237bc13c96faf46f2aed1e940994828c5c0800041490054fa412a48022911a82702109201951289f28bba443980f8ba461b7e708d790804f25c37930a45ebb4514adfe2a5ecf8a951d4de2b76b696ffb44d584bf429010f8bfa7253905db12ec87f1623d38b81e8db7d0654544cb1c17c05159f32f84de90ecf04487e516761ba89f2c0fe28f39be9b296d262d638ed68bfafdec4da309ad237fdce4d792fa6bce0ee6ab83109d37e8b69765a626514656d82ac75b7a4bbe1038bc5dfaa82fe5615940f47a2c7c3f19c440f0792efcfeae4bc54a23bdc487e93b6ee63ca9d68d761482e30be9eb34bb45020f9be68b312e59d5bec254af60c3c206022195ae601dd724cffca0bad042049992f0e85329880ec009f2f3049c65864bce76db8d0586548868fb30f5c430e7606e163a88cb04a2e609b16cc8d5d0778cb15470362065fa4801c7ee086de0b4198e15bc2ea067605a4d688f93a52736133841b006e0019bc500e09c00cbce6b290c1a678aeac3be43217d719902a2393a478d3cc979cec7253097c06');
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/', NULL, 'https://shop.example/', NULL, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/1', NULL, 'https://shop.example/', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/2', NULL, 'https://shop.example/', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/3', NULL, 'https://shop.example/old', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/locked', 403, 'https://shop.example/', 1, NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/old', NULL, 'https://shop.example/', 1, 'https://shop.example/3');
INSERT INTO crawlpolicy.queues VALUES (1, 'shop.example', 3, 1, 1, 'LIMIT_REACHED', 'max_process=1 was reached', 2, '{"answered":["https://shop.example"],"requests":2,"back_offs":0,"gap":0.0,"latency":0.0102}');
INSERT INTO crawlpolicy.robots VALUES (1, 'shop.example', 'https://shop.example', 1798749991.4903634, '\x28b52ffd2021090100557365722d6167656e743a202a0a446973616c6c6f773a202f707269766174650a');
INSERT INTO crawlpolicy.samples VALUES (1, 1798749991.436865, 0, 0, 1);
INSERT INTO crawlpolicy.samples VALUES (1, 1798749991.493496, 1, 1, 3);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/1', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, 'main', 1099511627778, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/2', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, 'main', 1099511627779, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/old', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, 'main', 1099511627780, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/private', 'shop.example', 'ROBOTS_BLOCKED', 'robots.txt line 2: Disallow: /private', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/locked', 'shop.example', 'ACCESS_DENIED', 'HTTP 403 in an earlier round; restart=true tries it again', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554451, NULL, 0, NULL, NULL, NULL, 403, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://else.example/', 'else.example', 'OUT_OF_SCOPE', 'outside the seeds'' sites (scope=auto)', 'link', 1, 'https://shop.example/', 'https://shop.example/', 33554448, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/', 'shop.example', 'OK', 'is a seed', 'seed', 0, NULL, 'https://shop.example/', 2109211, NULL, 0, NULL, NULL, NULL, 304, 1, 0, '2026-12-31T20:46:31+00:00', NULL, NULL, '05cfe2014f0a4b93faddede3d558408f', NULL, '5b7f51f342a36995', NULL);
SELECT pg_catalog.setval('crawlpolicy.jobs_id_seq', 2, true);
SELECT pg_catalog.setval('crawlpolicy.workers_id_seq', 2, true);
ALTER TABLE ONLY crawlpolicy.catalog
    ADD CONSTRAINT catalog_pkey PRIMARY KEY (job, key);
ALTER TABLE ONLY crawlpolicy.copies
    ADD CONSTRAINT copies_pkey PRIMARY KEY (job, url);
ALTER TABLE ONLY crawlpolicy.details
    ADD CONSTRAINT details_pkey PRIMARY KEY (job, key);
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
ALTER TABLE ONLY crawlpolicy.listings
    ADD CONSTRAINT listings_pkey PRIMARY KEY (job, url);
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
CREATE INDEX items_waiting ON crawlpolicy.items USING btree (job, awaits) WHERE (awaits IS NOT NULL);
CREATE INDEX pages_digest ON crawlpolicy.pages USING btree (job, digest) WHERE (digest IS NOT NULL);
CREATE INDEX past_children ON crawlpolicy.past USING btree (job, parent) WHERE (parent IS NOT NULL);
CREATE INDEX suspects_alike ON crawlpolicy.suspects USING btree (job, host, answer);
CREATE INDEX urls_digest ON crawlpolicy.urls USING btree (job, digest) WHERE (digest IS NOT NULL);
CREATE INDEX urls_held ON crawlpolicy.urls USING btree (job, awaits) WHERE (awaits IS NOT NULL);
CREATE INDEX urls_queued ON crawlpolicy.urls USING btree (job, host, lane, rank) WHERE (lane IS NOT NULL);
CREATE INDEX urls_stale ON crawlpolicy.urls USING btree (job, stale) WHERE (stale IS NOT NULL);
CREATE INDEX urls_twin ON crawlpolicy.urls USING btree (job, twin) WHERE (twin IS NOT NULL);
