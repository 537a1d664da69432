"""The egg, deployed to a real Scrapyd."""

import json
import re
import threading
import uuid
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.harness import ROOT, Runner, fan, page, wait_until
from tests.harness.checkout import copy_checkout, run_in
from tests.harness.ports import OWN_ADDRESS, spare_port
from tests.harness.runner import SCRIPTS


class Scrapyd:
    def __init__(self, runner):
        self.folder = runner.folder
        port = spare_port()
        self.url = f"http://{OWN_ADDRESS}:{port}/"
        [advised] = re.findall(
            r"printf '(.*)' > scrapyd.conf", (ROOT / "docs/deploy.md").read_text()
        )
        (self.folder / "scrapyd.conf").write_text(
            advised.replace("\\n", "\n")
            + f"bind_address = {OWN_ADDRESS}\nhttp_port = {port}\npoll_interval = 0.1\n"
        )
        env = {"CRAWLPOLICY_STATE": str(runner.state), "HOME": str(self.folder)}
        runner.spawn(program=SCRIPTS / "scrapyd", cwd=self.folder, env=env, state=None).until(
            self._listens
        )

    def _listens(self):
        with suppress(OSError):
            return self.get("daemonstatus.json")

    def get(self, path, data=None):
        with build_opener(ProxyHandler({})).open(self.url + path, data) as response:
            return response.read().decode()

    def post(self, name, **fields):
        data = urlencode({"project": "crawlpolicy"} | fields).encode()
        answer = json.loads(self.get(f"{name}.json", data))
        assert answer["status"] == "ok", answer
        return answer

    def schedule(self, **arguments):
        return self.post("schedule", spider="site", jobid=uuid.uuid4().hex, **arguments)["jobid"]

    def log(self, job):
        """The job's log, once it has ended."""
        wait_until(
            lambda: json.loads(self.get(f"status.json?job={job}"))["currstate"] == "finished"
        )
        return self.get(f"logs/crawlpolicy/site/{job}.log")

    def items(self, job):
        assert "Traceback" not in self.log(job)
        lines = self.get(f"items/crawlpolicy/site/{job}.jl").splitlines()
        return [json.loads(line) for line in lines]


@pytest.fixture
def scrapyd(tmp_path):
    with Runner(tmp_path / "scrapyd") as runner:
        server = Scrapyd(runner)
        checkout = copy_checkout(tmp_path / "checkout")
        config = checkout / "scrapy.cfg"
        config.write_text(re.sub(r"(?m)^url = .*", f"url = {server.url}", config.read_text()))
        answer = run_in(checkout, SCRIPTS / "scrapyd-deploy", env=runner.environment())
        assert json.loads(answer)["spiders"] == 1, answer
        yield server


# One test, because deploying is the dear part and each worker of pytest would do it again.
def test_a_deployed_egg_crawls_resumes_and_names_a_wrong_argument(scrapyd, serve, tmp_path):
    job = scrapyd.schedule(seeds=serve().url(), proces_patterns="/p/")
    assert "did you mean process_patterns?" in scrapyd.log(job)
    assert "Traceback" not in scrapyd.log(job)

    site, cancelled = serve(fan(12)), threading.Event()

    def leaf(request):
        if len(site.pages()) > 8:
            cancelled.wait(60)
        return page(delay=0.1)

    site.routes |= dict.fromkeys([f"/p/{n}" for n in range(12)], leaf)
    arguments = {"pattern": site.url("/p/*"), "delay": 0, "report": tmp_path / "report.html"}
    job = scrapyd.schedule(**arguments)
    wait_until(lambda: len(site.pages()) > 8)
    assert scrapyd.post("cancel", job=job)["prevstate"] == "running"
    cancelled.set()
    before = scrapyd.items(job)
    assert 0 < len(before) < 12

    # Newer jobs of the same spider have left their files meanwhile.
    folder, first = scrapyd.folder / "items/crawlpolicy/site", job
    for number in range(6):
        (folder / f"quick-{number}.jl").touch()
    job = scrapyd.schedule(**arguments)
    items = before + scrapyd.items(job)
    assert scrapyd.items(first) == before
    assert "Resumed a round" in scrapyd.log(job)
    assert sorted(item["url"] for item in items) == sorted(site.url(f"/p/{n}") for n in range(12))
    assert all(item["title"].startswith("/p/") and item["text"] for item in items)
    assert site.url("/p/11") in arguments["report"].read_text()
