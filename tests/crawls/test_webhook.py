import json
import signal

from tests.harness import Response, fan, page


def test_each_round_ends_with_one_post_of_its_summary(serve, crawl):
    site, hook = serve(fan(3)), serve({"/s3cret": [503, 200]})
    arguments = {"seeds": site.url(), "webhook": hook.url("/s3cret"), "job_name": "daily"}
    run = crawl(**arguments, extract="page", options=["-L", "DEBUG"])
    assert "s3cret" not in run.output
    refused, taken = (json.loads(request.body) for request in hook.log)
    assert refused == taken
    assert (taken["job"], taken["round"], taken["state"]) == ("daily", 1, "finished")
    assert (taken["counts"]["items"], taken["outcomes"]) == (4, {"OK": 4})

    hook.forget()
    site.routes |= {"/p/0": page(text="Other words"), "/p/1": 404, "/p/2": 403}
    crawl(**arguments, extract="page")
    (summary,) = (json.loads(request.body) for request in hook.log)
    changes = [summary[name] for name in ("round", "new", "changed", "vanished", "denied")]
    assert changes == [2, 0, 1, 1, 1]


def test_after_ctrl_c_during_the_post_the_next_run_posts_again(serve, crawl):
    site, hook = serve(fan(1)), serve({"/": [Response(delay=60), 200]})
    job = {"seeds": site.url(), "webhook": hook.url(), "extract": "page"}
    assert crawl.start(**job).until(lambda: hook.log).signal(signal.SIGINT).wait().code == 3

    site.forget()
    assert crawl(**job).paths == ["/", "/p/0"]
    assert site.pages() == []
    assert [json.loads(request.body)["round"] for request in hook.log] == [1, 1]


def test_a_stopped_round_is_posted_once_it_is_given_up(serve, crawl):
    site, hook = serve(fan(1) | {"/p/0": [503, page()]}), serve({"/": 200})
    job = {"seeds": site.url(), "webhook": hook.url(), "extract": "page"}
    crawl(**job, code=3)
    assert hook.log == []

    crawl(**job, settings={"CRAWLPOLICY_STALE_ROUND_HOURS": 0})
    summaries = [json.loads(request.body) for request in hook.log]
    assert [(s["round"], s["state"]) for s in summaries] == [(1, "stopped"), (2, "finished")]
