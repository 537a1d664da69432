"""Dates such as "3 days ago", from one round to the next."""

from datetime import datetime, timedelta

from tests.harness import page, prose


def story(days, topic="ice", **options):
    stamp = f'<span class="date">Posted {days} days ago</span>'
    return page(text=stamp, body=f"<p>{prose(topic)}</p>", **options)


def test_they_count_from_the_fetch_and_their_ageing_is_no_change(serve, crawl):
    paths = ["/aged", "/edited", "/tagged"]
    site = serve({"/": page(*paths), "/aged": story(3), "/edited": story(3, "fog")})
    site.routes["/tagged"] = story(3, "rain", etag=True)
    job = {"seeds": site.url(), "process_regex": r"/[a-z]+$", "only_new": True}
    job |= {"extract": "article", "include": "markdown"}
    first = crawl(**job)

    assert first.paths == paths
    for item in first.items:
        day = datetime.fromisoformat(item["fetched_at"]).date() - timedelta(3)
        assert item["date_published"] == day.isoformat()

    site.routes |= {"/aged": story(4), "/edited": story(4, "snow")}
    site.forget()
    second = crawl(**job)

    assert [r.status for r in site.log if r.path == "/tagged"] == [304]
    assert second.paths == ["/edited"]
    assert [second.outcomes[path] for path in ("/aged", "/tagged")] == ["UNCHANGED"] * 2
