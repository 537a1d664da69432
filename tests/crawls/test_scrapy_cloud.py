"""The programs that Scrapy Cloud runs a project with. Nothing here talks to Zyte."""

import json
from collections import defaultdict

import pytest

from tests.harness import ROOT, fan
from tests.harness.runner import SCRIPTS


@pytest.fixture
def cloud(crawl, tmp_path):
    """Runs one of the platform's programs, and returns what it sent to the platform by kind."""
    pipe = tmp_path / "pipe"

    def run(program, code=0, settings=None, **arguments):
        job = {"key": "1/2/3", "auth": "x", "spider": "site", "spider_args": arguments}
        env = {
            "PYTHONPATH": str(ROOT),
            "TMPDIR": str(tmp_path),
            "SCRAPY_SETTINGS_MODULE": "crawlpolicy.settings",
            "SHUB_FIFO_PATH": str(pipe),
            "SHUB_JOBKEY": job["key"],
            "SHUB_JOB_DATA": json.dumps(job),
            "SHUB_SETTINGS": json.dumps({"project_settings": settings or {}}),
        }
        pipe.write_text("")
        done = crawl.command(
            program=SCRIPTS / program, cwd=tmp_path, env=env, state=None, code=code
        )
        sent = defaultdict(list, stdout=done.stdout)
        for line in pipe.read_text().splitlines():
            sent[line[:3]].append(json.loads(line[4:]))
        sent["log"] = "\n".join(each["message"] for each in sent["LOG"])
        return sent

    return run


def test_the_image_lists_the_spider(cloud):
    assert json.loads(cloud("shub-image-info")["stdout"])["spiders"] == ["site"]


def test_items_requests_stats_and_the_summary_reach_the_platform(cloud, serve, tmp_path):
    site = serve(fan(3))
    settings = {"CRAWLPOLICY_STATE": str(tmp_path / "kept"), "AUTOTHROTTLE_ENABLED": True}
    sent = cloud(
        "start-crawl", settings=settings, seeds=[site.url()], process_patterns=["/p/"], delay=0
    )
    assert sorted(item["url"] for item in sent["ITM"]) == [site.url(f"/p/{n}") for n in range(3)]
    assert len(sent["REQ"]) == len(site.log)
    assert sent["STA"][-1]["stats"]["crawlpolicy/outcome/OK"] == 4
    assert sent["FIN"] == [{"outcome": "finished"}]
    assert "finished: 3 items from 4 pages" in sent["log"]
    assert [each["message"] for each in sent["LOG"] if each["level"] >= 40] == []
    assert (tmp_path / "kept").is_dir()


def test_the_platform_is_told_why_a_job_did_not_finish(cloud, serve, tmp_path):
    site = serve(fan(12))
    job = {"settings": {"CRAWLPOLICY_STATE": str(tmp_path / "kept")}, "seeds": site.url()}
    cloud("start-crawl", **job, delay=0)
    site.routes |= {f"/p/{n}": 404 for n in range(12)}
    assert cloud("start-crawl", code=4, **job, delay=0)["FIN"] == [{"outcome": "held"}]
    site.routes["/"] = 403
    assert cloud("start-crawl", code=1, **job, delay=0)["FIN"] == [{"outcome": "no_seed_fetched"}]


def test_a_wrong_argument_is_in_the_log(cloud, serve):
    sent = cloud("start-crawl", code=2, seeds=serve().url(), max_crawl="ten")
    assert "max_crawl: expected a whole number" in sent["log"]
    assert "Traceback" not in sent["log"]
