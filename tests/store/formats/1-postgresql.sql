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
    counts text NOT NULL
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
    spared bigint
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
    worker bigint
);
CREATE TABLE crawlpolicy.workers (
    id bigint NOT NULL,
    job bigint NOT NULL,
    process text,
    expires double precision,
    batch bigint NOT NULL,
    pages bigint NOT NULL,
    items bigint NOT NULL,
    exported bigint NOT NULL
);
ALTER TABLE crawlpolicy.workers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME crawlpolicy.workers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO crawlpolicy.format VALUES (1);
INSERT INTO crawlpolicy.hosts VALUES ('shop.example', NULL, NULL, 1798211325.44704, 1800803325.44704, '{"idle":0.021451274000355625,"gap":0.0,"latency":0.005328478266528692,"rest":0.0,"why":"","penalty":0.0,"floor":0.0,"hsts":false}');
INSERT INTO crawlpolicy.jobs OVERRIDING SYSTEM VALUE VALUES (1, 'shop', '{"seeds":["https://shop.example/"],"seeds_file":null,"pattern":[],"crawl_patterns":[],"crawl_regex":null,"process_patterns":[],"process_regex":null,"html_patterns":[],"scope":"auto","restrictDomain":true,"allowed_domains":[],"max_depth":null,"max_hops":null,"url_priority.only":[],"url_priority.skip":[],"sitemaps":"false","use_canonical":true,"extract":"page","rules":null,"include":[],"render":"never","bot_name":"crawlpolicy","purpose":null}', '{"extract":"page","columns":["url","type","requested_url","canonical_url","seed","parent_url","hop","status","fetched_at","title","text","language","snippet","images","preview_image","translatable","directives","usage"],"limits":{"max_crawl":null,"max_process":1,"max_crawl_per_host":null,"max_process_per_host":null},"delay":0.0,"bot_name":"crawlpolicy","obeys_robots":true,"only_new":false,"order":"learned"}', 2, 'limited', 1798211325.354527, 1798211325.452413, '{"outcomes":{"PENDING":3,"ROBOTS_BLOCKED":1,"ACCESS_DENIED":1,"OUT_OF_SCOPE":1,"OK":1},"pages":1,"sitemaps":0,"hosts":1,"items":1,"held":0,"new":0,"changed":0,"unchanged":1,"vanished":0,"starts":1,"seeded":true,"openings":0,"urgent":false,"serial":5,"sampled_at":1798211325.4267}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', '?/', 0, '{"run":0}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', 'starts', 0, '{}');
INSERT INTO crawlpolicy.lanes VALUES (1, 'shop.example', 'main', 3, '{}');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/', '05cfe2014f0a4b93faddede3d558408f', '7b8fd020b289041947e9a8e082352f78', '\x28b52ffd20eca503003286151a80a96df486245ac888386d35b54e8982e64a080a43a6e8c06cd0f9a5faceabe7bc7aee4b355eda79ff8382f6ad0a834a85458133c47c1342173f125ad81802a7eec5f0b2c1b844dc5d89334b0e40f94005882586010a004a1bd49903ba46402340e0b450a0f1090e00af78aa07436102', '\x28b52ffd600603f50b0056d8411d70a76d03800229beede526d154e85b3e150a9a1254617f8c785240558439003900380048b6a5ce82996b2799dad08a453330df30b40493f1d752c89eda0c84ad2288647b125882803bd707ef331770e7ae9d7de67ee0ba735f86be4308515a41e32fc90b112518916b5160f24dfdb21f4532a190a261abba157a7222af8252cd022b8a604cf62460008a7b64c2cab0e5f7a21a9f08c999dbdfb91fa81c8b7ae6000c23152185d7be603cf88b52543026c4ca561916555325b4a847c0f4ce453e8cb138fa828cf044411578547d090987733f3051ce241cce255fb2d1398b3357b8cf5d096cd464915b59315044b96a119d5155f69c41e1b99cd799828173c90f44f2cc7daddc3220904219761e11137bf86a04292928060965e89261a404406bc0292946939f4c62c74818653021e3a4202b3b0ff846d8c111de089095a824a40fd091874547b4e37fb0a46e60772438e58b6b18781ee08bacf11c3cb707560638d1e412ac10f719c52e6000722ea5d9908b11f2115971d05233');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/1', '5380dedebe76f3cf89d95f32744f8a51', '01b61f1724f7ffd4cd88bd4e0807ab1c', '\x28b52ffd204b05020024035b225c2263613861336263325c22222c6e756c6c5b5b5d2c7b7d5d2c5b747275652c66616c736566616c73652c747275655d0400490de6bc40470e0c8509', '\x28b52ffd60fa02150c00b6163e1d70277103c851049a2c1191a9ec13c4daa5a02941153aa2682af1f4ff42360034003400c6e8743872380dc3eaf2cee6353babc2e5b1346e6f48be1b7d88e2b2f5e76e0c6c4123bc91a0400016bc766a2478940b0b7e211a130157cee20e4a351d58196693f3dca4de6fd2e3aff5c5ef4d3d04f3f96b29737412179d8ea3317e71e4dd183880ebca8355e15675ab5f2b2d43827b2c78940d6d2a12045865340b87b86a1af8dd6a1562d35c8be26b8fd62d3b6d32524dc7f59c64b73f9ce8e85c11010909898247c91a9284444176436a734e07c91b77c16b919dca36b995db81a649ab360d12d5b6050f0e4f86f342624050901de5919060392040426204743771883dbeda6c4428383300665865f075c08accc01187fe32f01bf0ef821f39fedb02de32e89670a90067aa9b873052391ce0e7f22ac0ffa3c86032e03ba09081f7a44c20d435b02803cb7bc93138a033c15b03395dd57d022fe39510cbd5d184d7802e5777b800e6f8eb916cef8914b97c72e121db1800f445e99c607e9527');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/2', 'e6357524335a004d0242e8c4af72389c', '96184bd6c5bc585b82bc04ff7e767d65', '\x28b52ffd204b05020024035b225c2266656438363866665c22222c6e756c6c5b5b5d2c7b7d5d2c5b747275652c66616c736566616c73652c747275655d0400490de6bc40470e0c8509', '\x28b52ffd60fa02b50b0056563d1e70a76d03e836f06d2f3489556d239a4f257aa410aae7f645c422055445083400330034003f77b43a9c394a98b5cb33364f552197d7f2b8fd2abd1f7dcbb927e37a3f0a3bd0076f34180080055e5b351a7c4a86059e2d8d889cc8427d45aff0bb17ff20c93f88eabbb244aee79c2d57ceb3ce51acb949b5fb5138c2d530b2ddaeee8578151c9fb1b3db853268f08ca96d68708f053e659236150d12f80aa5a645924ef2762d9be8da7d83e5aaa91c969147f64a7232149f6cbdc1c93a9cc7098904a2c0a76c099a04a2c07645353a2b03cd13ee02af273bb56d722b27064da4766d2234aac91668385c2967868640a0c0f694880a3520602221d3ca0331c49eba9a6349057e16204c321ea603a0fc737d4b68600bd1e4c087d4d800fc0318651089004940f700679039206cc03e0264f5f14347079c1a00aa0053d61889fe9ad539aa196067627446a4bf98f3527b804ed65eb37ac4a30c9f329401408d7401875ce40acd401de093e8bca3817473316fe713');
INSERT INTO crawlpolicy.pages VALUES (1, 'https://shop.example/3', 'c6d22eb8cec082a5c7cd9ae9e6151c44', 'b344cdc82ef38b338bbc3291de3d1cff', '\x28b52ffd204b05020024035b225c2262393231333030375c22222c6e756c6c5b5b5d2c7b7d5d2c5b747275652c66616c736566616c73652c747275655d0400490de6bc40470e0c8509', '\x28b52ffd60f7021d0c00c6563e1e6049db0608d04034b9f1b47658ac7db6ed29380480034334166e5c92e00a35003400340086741acc5cbb8f606868d10ecc3f0c6d2162d773aed891b6c3b127947cecc8c01674c2fbcc09045c71d7ce3e734fa85c71570e7d8848f3a20e23721ca986adea5646b7b2ab820942b8921359e19f040d5b8ff69bca2f28355619f8336000095d591db6478cc9f885e48a92bbcedcfe8a7bc2252dea9903d81790f9bda8abce49de64e9057b3d5b0f636250089ff43aabe39d8b9c4c35135688b1d82b038904a2b8275ccb9904a2b8f542b6714e74e60b7771d7838dba16b99597034523572d1a6754972deec0f02c9c95330604c5ad274cf2cc3d392070229959e6013188bd7075009214f86250284304640ff0f40293648c45c67bde860b8d458666f89e7dfc5ae56032083d868a08abfa02b669c1dcd87580b75c71342066f0450ac8e1076ee8bd108419be25ac6e4057c0b59e98ef9136173243f8003003ca608572480066e03597850c36c57365dd2117b9b8ca807019d124c59b6672419101');
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/', '7b8fd020b289041947e9a8e082352f78', NULL, 'https://shop.example/', NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/locked', NULL, 403, 'https://shop.example/', NULL);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/1', '01b61f1724f7ffd4cd88bd4e0807ab1c', NULL, 'https://shop.example/', 1);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/2', '96184bd6c5bc585b82bc04ff7e767d65', NULL, 'https://shop.example/', 1);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/3', 'b344cdc82ef38b338bbc3291de3d1cff', NULL, 'https://shop.example/old', 1);
INSERT INTO crawlpolicy.past VALUES (1, 'https://shop.example/old', NULL, NULL, 'https://shop.example/', 1);
INSERT INTO crawlpolicy.queues VALUES (1, 'shop.example', 3, 1, 1, 'LIMIT_REACHED', 'max_process=1 was reached', 2, '{"answered":["https://shop.example"],"requests":2,"back_offs":0,"gap":0.0,"latency":0.0053}');
INSERT INTO crawlpolicy.robots VALUES (1, 'shop.example', 'https://shop.example', 1798211325.4236286, '\x28b52ffd2021090100557365722d6167656e743a202a0a446973616c6c6f773a202f707269766174650a');
INSERT INTO crawlpolicy.samples VALUES (1, 1798211325.381408, 0, 0, 1);
INSERT INTO crawlpolicy.samples VALUES (1, 1798211325.4267, 1, 1, 3);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/1', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, 'main', 1099511627778, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/2', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, 'main', 1099511627779, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/old', 'shop.example', 'PENDING', 'is in scope, and no crawl rule is given', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, 'main', 1099511627780, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/private', 'shop.example', 'ROBOTS_BLOCKED', 'robots.txt line 2: Disallow: /private', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/locked', 'shop.example', 'ACCESS_DENIED', 'HTTP 403 in an earlier round; restart=true tries it again', 'link', 1, 'https://shop.example/', 'https://shop.example/', 19, NULL, 0, NULL, NULL, NULL, 403, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://else.example/', 'else.example', 'OUT_OF_SCOPE', 'outside the seeds'' sites (scope=auto)', 'link', 1, 'https://shop.example/', 'https://shop.example/', 16, NULL, 0, NULL, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO crawlpolicy.urls VALUES (1, 'https://shop.example/', 'shop.example', 'OK', 'is a seed', 'seed', 0, NULL, 'https://shop.example/', 3867, NULL, 0, NULL, NULL, NULL, 304, 1, 0, '2026-12-25T15:08:45+00:00', NULL, NULL, '05cfe2014f0a4b93faddede3d558408f', '7b8fd020b289041947e9a8e082352f78', 5, 2);
SELECT pg_catalog.setval('crawlpolicy.jobs_id_seq', 2, true);
SELECT pg_catalog.setval('crawlpolicy.workers_id_seq', 2, true);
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
CREATE INDEX hosts_leased ON crawlpolicy.hosts USING btree (worker) WHERE (worker IS NOT NULL);
CREATE INDEX past_children ON crawlpolicy.past USING btree (job, parent) WHERE (parent IS NOT NULL);
CREATE INDEX urls_digest ON crawlpolicy.urls USING btree (job, digest) WHERE (digest IS NOT NULL);
CREATE INDEX urls_held ON crawlpolicy.urls USING btree (job, awaits) WHERE (awaits IS NOT NULL);
CREATE INDEX urls_queued ON crawlpolicy.urls USING btree (job, host, lane, rank) WHERE (lane IS NOT NULL);
CREATE INDEX urls_stale ON crawlpolicy.urls USING btree (job, stale) WHERE (stale IS NOT NULL);
