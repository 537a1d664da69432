"""Judges a crawl of an unruly `Web` by the server's log, with its own reading of the rules."""

import re
from collections import Counter
from itertools import pairwise
from urllib.parse import urlsplit

from tests.harness.runner import path_of
from tests.harness.server import most_at_once
from tests.harness.unruly import BOT, RETRIES


def allowed(host, path):
    """RFC 9309: the longest rule that matches decides, and Allow wins a tie."""
    matching = [
        (len(rule), allow)
        for allow, rule in host.rules
        if re.match(re.escape(rule).replace(r"\*", ".*").replace(r"\$", "$"), path)
    ]
    return max(matching, default=(0, True))[1]


def permits(page, action):
    """Whether `index` or `follow` is left to the bot: its own tier first, the strictest in it."""
    for tier in BOT, "robots":
        said = {value for agent, value in page.directives if agent == tier}
        if said & {f"no{action}", "none"}:
            return False
        if said & {action, "all"}:
            return True
    return True


class Audit:
    """`faults()` lists what a crawl did wrong, each as `kind: particulars`."""

    def __init__(self, web, log, item_urls, outcomes, exit_code):
        self.web, self.items, self.outcomes, self.code = web, item_urls, outcomes, exit_code
        self.log = sorted(log, key=lambda request: request.start)
        self.fetches = [r for r in self.log if r.path != "/robots.txt"]
        answered = [r for r in self.fetches if r.complete]
        self.read = Counter(r.url for r in answered if r.status == 200)
        self.met, self.invited = set(web.seeds), set(web.seeds)
        for request in answered:
            page = web.pages.get(request.url)
            if request.status == 200:
                self.met.update(page.links, page.nofollow_links)
                self.invited.update(page.links if permits(page, "follow") else ())
            elif 300 <= request.status < 400:
                self.met.add(page.redirects_to)
                self.invited.add(page.redirects_to)
        #: When each host's robots.txt became known.
        self.known = {
            r.host: r.end for r in self.log[::-1] if r.path == "/robots.txt" and r.status < 500
        }
        self.stopped = {r.host for r in self.log if r.status == 503}
        self.stopped |= web.hosts.keys() - self.known.keys()

    def faults(self):
        return [*self._fetches(), *self._pace(), *self._items(), *self._ledger()]

    def _open(self, url):
        host = self.web.hosts.get(urlsplit(url).netloc)
        return host is not None and allowed(host, path_of(url))

    def _fetches(self):
        for request in self.log:
            if request.host not in self.web.hosts:
                yield f"forbidden fetch: {request.url} is out of scope"
            elif request.path == "/robots.txt":
                continue
            elif request.start < self.known.get(request.host, float("inf")):
                yield f"forbidden fetch: {request.url} before robots.txt was known"
            elif not self._open(request.url):
                yield f"forbidden fetch: {request.url} is disallowed"
            elif request.url not in self.invited:
                yield f"forbidden fetch: no link that may be followed leads to {request.url}"
        tries = Counter(request.url for request in self.fetches)
        for url, count in tries.items():
            if count > RETRIES + 1 or self.read[url] > 1:
                yield f"repeated fetch: {url}, {count} times"
        for url in self.invited - tries.keys():
            if self._open(url) and urlsplit(url).netloc not in self.stopped:
                yield f"missed page: {url}"

    def _pace(self):
        for name, host in self.web.hosts.items():
            log = [request for request in self.log if request.host == name]
            if most_at_once(log) > self.web.concurrency:
                yield f"short gap: {most_at_once(log)} requests at once to {name}"
            crawl_delay = host.crawl_delay if name in self.known else 0
            if self.web.delay or crawl_delay or self.web.concurrency == 1:
                pairs = list(pairwise(log))
            else:
                # Requests cross on the way, so only a retry is sure to know of an earlier answer.
                pairs = [p for url in {r.url for r in log} for p in pairwise(_at(url, log))]
            for before, after in pairs:
                least = max(self.web.delay, self._rest(before, after))
                if after.path != "/robots.txt":
                    least = max(least, crawl_delay)
                if (gap := after.start - before.end) < least:
                    yield f"short gap: {gap:.3f} s, not {least} s, before {after.url}"

    def _rest(self, before, after):
        if before.status == 503:
            return float("inf")
        if before.status == 429:
            return max(1, self.web.pages[before.url].retry_after)
        return 1 if before.url == after.url else 0

    def _items(self):
        wanted = Counter(url for url in self.read if permits(self.web.pages[url], "index"))
        yield from (f"forbidden item: {url}" for url in Counter(self.items) - wanted)
        yield from (f"missed item: {url}" for url in wanted - Counter(self.items))

    def _ledger(self):
        yield from (f"no row: {url}" for url in self.met - self.outcomes.keys())
        last = {request.url: request for request in self.fetches}
        for url, outcome in self.outcomes.items():
            if outcome not in (expected := self._outcomes(url, last.get(url))):
                yield f"wrong row: {url} is {outcome}, not {' or '.join(sorted(expected))}"
        if self.code != (3 if "HOST_STOPPED" in self.outcomes.values() else 0):
            yield f"wrong exit code: {self.code}"

    def _outcomes(self, url, last):
        """What may be said of a URL. Where several reasons hold, any of them will do."""
        name = urlsplit(url).netloc
        if url in self.read:
            return {"OK" if permits(self.web.pages[url], "index") else "META_BLOCKED"}
        holds = {"HOST_STOPPED": name in self.stopped}
        if last is None:
            holds["OUT_OF_SCOPE"] = name not in self.web.hosts
            holds["ROBOTS_BLOCKED"] = name in self.web.hosts and not self._open(url)
            holds["META_BLOCKED"] = url not in self.invited
        elif not last.complete:
            holds["INVALID_URL"] = True
        elif last.status < 400:
            holds["REDIRECTED"] = True
            holds["HTTP_ERROR"] = self._loops(url)
        else:
            special = {401: "ACCESS_DENIED", 403: "ACCESS_DENIED", 429: "RATE_LIMITED"}
            holds[special.get(last.status, "HTTP_ERROR")] = last.status != 503
        return {outcome for outcome, true in holds.items() if true}

    def _loops(self, start):
        url = start
        for _ in self.web.pages:
            url = url in self.web.pages and self.web.pages[url].redirects_to
            if url == start:
                return True
        return False


def _at(url, log):
    return [request for request in log if request.url == url]
