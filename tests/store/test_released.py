"""A state that the first release wrote, crawled on to the end of its round and through the next."""

import json

from tests.store.samples import JOB, SITE, load


def test_a_round_of_format_1_goes_on_to_its_end(state, serve, crawl):
    load(state, 1)
    site = serve(SITE)
    job = JOB | {"state": state, "proxy": site}
    run = crawl(**job)

    assert "Resuming round 2 of the job shop" in run.stderr
    assert site.pages() == ["/1", "/2", "/3", "/old"]
    assert run.paths == ["/", "/1", "/2", "/3"]
    assert run.outcomes["/locked"] == "ACCESS_DENIED"
    assert "0 new, 0 changed, 4 unchanged, 0 vanished" in run.stderr
    exported = crawl.command("export", "-O", "-:jsonl", state=state).stdout.splitlines()
    assert list(map(json.loads, exported)) == sorted(run.items, key=lambda item: item["url"])
    assert crawl(**job, only_new=True).items == []
