"""The crawler's own troubles never become a URL's outcome."""

import signal
import time
from contextlib import ExitStack

from tests.harness import Server, chain, fan, page, status
from tests.harness.ports import OWN_ADDRESS, refusing, spare_port

BRIEF = {"CRAWLPOLICY_OUTAGE_WAIT": 1}
SEEDS = [f"http://{name}.test/" for name in "abcd"]


def test_a_dead_proxy_stops_a_new_or_resumed_job_and_loses_nothing(serve, crawl):
    web = serve(fan(3))
    job = {"seeds": [*SEEDS, "https://e.test/"], "extract": "page", "settings": BRIEF}
    with refusing() as host:
        dead = dict.fromkeys(("http_proxy", "https_proxy"), f"http://user:secret@{host}")
        first = crawl(**job, env=dead, code=3)
        crawl(**job, proxy=web, max_crawl=3)
        resumed = crawl(**job, env=dead, code=3)

    assert set(first.outcomes.values()) == {"PENDING"}
    assert set(resumed.outcomes.values()) == {"OK", "PENDING"}
    assert f"the proxy {host} cannot be reached" in resumed.stderr
    assert "secret" not in resumed.output
    assert "Traceback" not in resumed.stderr
    assert len(crawl(**job, proxy=web).items) == 5 * 4


def test_a_proxy_that_wants_a_password_is_no_answer_of_the_site(serve, crawl):
    run = crawl(seeds=SEEDS[0], proxy=serve({"*": 407}), settings=BRIEF, code=3)

    assert run.outcomes == {SEEDS[0]: "PENDING"}


def test_a_network_that_comes_back_costs_no_url_even_without_retries(serve, crawl):
    routes, outage = fan(6), []

    def answer(request):
        if len(web.pages()) >= 10 and not outage:
            outage.append(time.monotonic() + 6)
        if outage and time.monotonic() < outage[0]:
            return page(cut=-1)
        return routes.get(request.path, 404)

    web = serve(answer)
    seeds = [*SEEDS, "http://late.test/"]
    settings = {"RETRY_TIMES": 0, "CRAWLPOLICY_FAILURE_STREAK": 2}
    run = crawl(seeds=seeds, delay=0.2, proxy=web, settings=settings)

    assert set(run.outcomes.values()) == {"OK"}
    assert len(run.items) == 5 * 7
    assert "The network is back" in run.stderr


def test_a_network_that_stays_away_stops_the_run_with_its_queue_kept(crawl):
    addresses = [(OWN_ADDRESS, spare_port()), ("127.0.0.2", 0)]

    def sites(stack):
        return [stack.enter_context(Server(fan(8), address=a, port=p)) for a, p in addresses]

    with ExitStack() as stack:
        servers = sites(stack)
        addresses = [(each.address, each.port) for each in servers]
        job = {"seeds": [each.url() for each in servers], "settings": BRIEF}
        process = crawl.start(**job, delay=0.3)
        process.until(lambda: all(len(each.pages()) >= 2 for each in servers))
    stopped = process.wait()

    assert (stopped.code, set(stopped.outcomes.values())) == (3, {"OK", "PENDING"})
    with ExitStack() as stack:
        sites(stack)
        assert len(crawl(**job).items) == 2 * 9


def test_broken_pages_on_several_hosts_are_no_outage(serve, crawl):
    web = serve(chain("/", "/broken") | {"/broken": page(cut=-1)})
    run = crawl(seeds=SEEDS, proxy=web, settings=BRIEF | {"RETRY_TIMES": 1})

    for seed in SEEDS:
        assert run.row(f"{seed}broken")["outcome"] == "INVALID_URL"
        assert run.row(f"{seed}broken")["attempts"] == 2


def test_a_round_with_only_dead_hosts_left_is_no_outage(serve, crawl):
    web = serve(chain("/", "/x") | {f"{name}.test/x": status(503) for name in "abc"})
    job = {"seeds": SEEDS, "proxy": web, "settings": BRIEF | {"RETRY_TIMES": 0}}
    crawl(**job, code=3)
    web.routes |= {f"{name}.test/robots.txt": page(cut=-1) for name in "abc"}
    resumed = crawl(**job, code=3)

    assert "No host" not in resumed.stderr
    assert {resumed.outcomes[f"{seed}x"] for seed in SEEDS[:3]} == {"HOST_STOPPED"}


def test_a_time_out_while_the_machine_sleeps_does_not_count(serve, crawl):
    site = serve({"/": [page(delay=60), page()]})
    process = crawl.start(seeds=site.url(), settings={"DOWNLOAD_TIMEOUT": 3, "RETRY_TIMES": 0})
    process.until(site.pages).signal(signal.SIGSTOP)
    time.sleep(4)
    run = process.signal(signal.SIGCONT).wait()

    assert (run.code, run.paths) == (0, ["/"])


def test_no_room_for_a_temporary_file_is_the_crawlers_own_trouble(serve, crawl):
    site = serve({"/": page(body="x" * 3_000_000)})
    run = crawl(seeds=site.url(), settings=BRIEF, max_file_size=2_000_000, code=3)

    assert run.outcomes["/"] == "PENDING"
    assert "a temporary file cannot be written" in run.stderr
