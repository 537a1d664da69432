"""URLs that differ only in a session id are one page, in every round."""

import json
import re
import secrets

from tests.harness import page, prose, redirect, robots

ROOMS = [f"/room/{number}" for number in range(4)]
SPELLINGS = {
    "php.test": "{path}?PHPSESSID={id}",
    "java.test": "{path};jsessionid={id}",
    "asp.test": "/(S({id})){path}",
    "refresh.test": "{path}?zenid={id}",
    "closed.test": "{path}?sid={id}",
    "restless.test": "{path}?osCsid={id}",
}


def answer(request):
    """Every answer hands out a new id. All but the first two sites insist on having one."""

    def spelt(path):
        return SPELLINGS[request.host].format(path=path, id=secrets.token_hex(16))

    room = next((each for each in ROOMS if each in request.path), None)
    if room is None:
        return 404
    if request.host == "refresh.test" and request.path == room:
        return f'<meta http-equiv="refresh" content="0; url={spelt(room)}">'
    is_bare = request.path == room and request.host in ("asp.test", "closed.test")
    if is_bare or request.host == "restless.test":
        return redirect(spelt(room))
    text = f'{prose(request.host + room)} <a href="{spelt(ROOMS[0])}">The hall</a>'
    text += f'<img src="{spelt("/plan.png")}" width="600" height="400">'
    return page(*map(spelt, ROOMS), title=room, text=text, canonical=spelt(room))


def test_a_page_has_one_row_and_one_item_whatever_its_id(serve, crawl):
    closed = robots("User-agent: *\nDisallow: /*sid=")
    web = serve({"*": answer, "closed.test/robots.txt": closed})
    seeds = [f"http://{host}/room/0" for host in SPELLINGS] + ["http://php.test/room/1?PHPSESSID=1"]
    job = {"seeds": seeds, "proxy": web, "include": "links,markdown", "only_new": True}
    run = crawl(**job)

    pages = sorted(f"http://{host}{room}" for host in list(SPELLINGS)[:4] for room in ROOMS)
    assert run.urls == pages
    assert not re.search(r"[0-9a-f]{32}|SESSID", json.dumps([run.items, list(run.ledger)]))
    assert web.pages("php.test") == web.pages("java.test") == ROOMS
    assert len(web.pages("asp.test")) == len(web.pages("refresh.test")) == 2 * len(ROOMS)
    assert web.pages("closed.test") == ["/room/0"]
    assert run.outcomes["http://closed.test/room/0"] == "ROBOTS_BLOCKED"
    assert run.row("http://restless.test/room/0")["reason"] == "redirects in a loop"

    explained = crawl.command("explain", "http://php.test/room/2?PHPSESSID=7", "--json").stdout
    assert json.loads(explained)["url"] == "http://php.test/room/2"

    again = crawl(**job)
    assert {again.outcomes[url] for url in pages} == {"UNCHANGED"}


def test_like_reads_a_site_that_insists(serve, crawl):
    web = serve({"*": answer})
    assert crawl(like="http://asp.test/(S(a1))/room/1", proxy=web).paths == ROOMS
