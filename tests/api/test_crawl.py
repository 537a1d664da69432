"""`crawlpolicy.crawl`, in this process, in a plain script and in a notebook."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from jupyter_client.manager import start_new_kernel
from scrapy.exceptions import DropItem

import crawlpolicy
from tests.harness import ROOT, fan


@pytest.fixture
def job(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    site = serve(fan(60))
    return site, {"seeds": site.url(), "delay": 0, "extract": "page", "state": tmp_path}


def urls(items):
    return sorted(item["url"] for item in items)


def test_it_gives_dicts_and_then_a_summary_any_number_of_times(job):
    site, arguments = job
    for round_ in 1, 2:
        run = crawlpolicy.crawl(**arguments, process_patterns=["/p/"], max_process=5)
        items = list(run)
        assert [(type(item), item["title"]) for item in items] == [
            (dict, f"/p/{n}") for n in range(5)
        ]
        assert (run.summary["round"], run.summary["counts"]["items"]) == (round_, 5)
    assert len(site.pages()) == 12


@pytest.mark.parametrize("only_new", [False, True])
def test_leaving_the_loop_stops_the_crawl_and_the_next_has_every_item(job, only_new):
    site, arguments = job
    run = crawlpolicy.crawl(**arguments, only_new=only_new)
    for number, _ in enumerate(run):
        if number == 2:
            break

    assert run.summary["state"] == "unfinished"
    assert len(site.pages()) < 61
    assert urls(run) == site.urls() == sorted(map(site.url, site.routes))


def test_items_that_the_loop_never_took_keep_the_round_open(job):
    _, arguments = job
    arguments |= {"extract": "url", "max_hops": 1, "max_depth": 0, "pattern": "*/p/*"}
    next(iter(crawlpolicy.crawl(**arguments, only_new=True)))
    assert len(list(crawlpolicy.crawl(**arguments, only_new=True))) == 60


def test_async_for_works_beside_other_tasks_and_may_be_left(job):
    site, arguments = job

    async def main():
        async for _ in crawlpolicy.crawl(**arguments):
            break
        return [item async for item in crawlpolicy.crawl(**arguments)]

    with ThreadPoolExecutor() as pool:
        assert urls(pool.submit(asyncio.run, main()).result()) == site.urls()


def test_threads_may_crawl_at_once_with_pipelines_of_their_own(job):
    _, arguments = job

    def count(digit):
        class Only:
            def process_item(self, item):
                if not item["url"].endswith(digit):
                    raise DropItem
                return item

        settings = {"ITEM_PIPELINES": {Only: 1}}
        return len(list(crawlpolicy.crawl(**arguments, job_name=digit, settings=settings)))

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(count, "12")) == [6, 6]


def test_wrong_arguments_and_failed_crawls_raise(job):
    site, arguments = job
    with pytest.raises(crawlpolicy.ArgumentError, match="did you mean max_process"):
        crawlpolicy.crawl(**arguments, max_proces=1)
    with pytest.raises(crawlpolicy.ArgumentError, match="RETRY_TIMES"):
        list(crawlpolicy.crawl(**arguments, settings={"RETRY_TIMES": "many"}))
    run = crawlpolicy.crawl(**arguments | {"seeds": site.url("/gone")})
    with pytest.raises(crawlpolicy.CrawlError, match="No seed could be fetched"):
        list(run)
    assert run.summary["outcomes"] == {"HTTP_ERROR": 1}


def test_a_script_prints_nothing_of_its_own_and_may_end_in_mid_crawl(job, crawl):
    _, arguments = job
    call = f"crawlpolicy.crawl(**{json.dumps(arguments, default=str)})"
    script = f"import crawlpolicy; print(len(list({call}))); left = iter({call}); next(left)"
    run = crawl.command("-c", script, program=sys.executable, state=None)
    assert (run.stdout, run.stderr) == ("61\n", "")


def test_a_notebook_crawls_twice_into_a_data_frame(job):
    _, arguments = job
    call = f"crawlpolicy.crawl(**{json.dumps(arguments, default=str)}, max_process=4)"
    cells = [
        "import crawlpolicy, pandas",
        f"print(pandas.DataFrame({call}).title.tolist())",
        f"print(len(pandas.DataFrame([item async for item in {call}])))",
    ]
    messages = []
    kernel, client = start_new_kernel(cwd=ROOT, startup_timeout=240)
    try:
        for cell in cells:
            reply = client.execute_interactive(cell, output_hook=messages.append, timeout=240)
            assert reply["content"]["status"] == "ok", reply["content"]
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)

    printed = "".join(each["content"]["text"] for each in messages if each["msg_type"] == "stream")
    assert printed == "['/', '/p/0', '/p/1', '/p/2']\n4\n"
