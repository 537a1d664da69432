"""Random sites that misbehave and make demands, the same for the same seed.

A `Web` is both what is served and the truth about it that `audit` judges a crawl by.
"""

from dataclasses import dataclass, field, replace
from random import Random

from tests.harness.pages import page, redirect, robots, status
from tests.harness.responses import Response

BOT = "crawlpolicy"
DOMAIN = "unruly.test"
OUTSIDE = "elsewhere.test"
RETRIES = 2
FOLDERS = ["/", "/a/", "/a/b/", "/ab/", "/shop/", "/Shop/"]
ENDINGS = ["", "", ".html", "?sort=up", "/"]
RULES = ["/a", "/a/", "/a/b", "/ab/", "/shop/", "/*.html$", "/*?sort=", "/*1", "/*/$", "/a/*2"]
DIRECTIVES = ["noindex", "nofollow", "none", "index", "follow", "all", "noarchive", "nosnippet"]


@dataclass
class Host:
    #: The Allow (True) and Disallow (False) lines that bind the bot.
    rules: list[tuple[bool, str]] = field(default_factory=list)
    crawl_delay: float = 0


@dataclass
class Page:
    links: list[str] = field(default_factory=list)
    nofollow_links: list[str] = field(default_factory=list)
    #: Whom each directive addresses (`robots` for all), and the directive.
    directives: list[tuple[str, str]] = field(default_factory=list)
    redirects_to: str | None = None
    #: Of its 429 answers.
    retry_after: int = 0


class Web:
    def __init__(self, seed):
        self._random = random = Random(seed)
        self.concurrency = [1, 4, 16][seed % 3]
        self.delay = random.choice([0, 0, 0.03])
        self.hosts, self.pages, self.routes = {}, {}, {}
        names = [DOMAIN, *(f"h{n}.{DOMAIN}" for n in range(random.randint(3, 5)))]
        self.seeds = [f"http://{name}/" for name in names]
        self._urls = self.seeds + [
            f"http://{name}{random.choice(FOLDERS)}p{n}{random.choice(ENDINGS)}"
            for name in [*names, OUTSIDE]
            for n in range(random.randint(8, 16))
        ]
        for name in names:
            self.routes[f"http://{name}/robots.txt"] = self._robots(name)
        for url in self._urls:
            self.routes[url] = self._page(url)

    def crawl(self, runner, server, **arguments):
        job = {"seeds": self.seeds, "delay": self.delay, "concurrency": self.concurrency}
        settings = {"RETRY_TIMES": RETRIES} | arguments.pop("settings", {})
        return runner(**job | arguments, extract="page", settings=settings, proxy=server, code=None)

    def _robots(self, name):
        random, self.hosts[name] = self._random, Host()
        luck = 1 if name == DOMAIN else random.random()
        if luck < 0.15:
            return robots("User-agent: *", "Disallow: /", status=random.choice([401, 403, 404]))
        if luck < 0.22:
            return status(random.choice([500, 503]))
        rules = [(random.random() < 0.4, rule) for rule in random.sample(RULES, 3)]
        self.hosts[name] = host = Host(rules, random.choice([0, 0, 0.05, 0.15]))
        agent = random.choice(["*", BOT, BOT.upper(), f"{BOT}/2.1"])
        ours = [f"User-agent: {agent}", f"Crawl-delay: {host.crawl_delay}"]
        ours += [f"{'Allow' if allow else 'disallow'}: {rule} # why not" for allow, rule in rules]
        others = ["otherbot", "crawl"] + ([] if agent == "*" else ["*"])
        groups = [ours, *([f"User-agent: {other}", "Disallow: /"] for other in others)]
        random.shuffle(groups)
        text = random.choice(["\n", "\r\n"]).join(line for group in groups for line in group)
        answer = robots(random.choice(["", "\ufeff"]) + text, delay=random.choice([0, 0.2]))
        return [status(500), answer] if luck < 0.32 else answer

    def _page(self, url):
        random, self.pages[url] = self._random, Page()
        truth, luck = self.pages[url], 1 if url in self.seeds else random.random()
        if luck < 0.15:
            truth.redirects_to = random.choice(self._urls)
            return redirect(truth.redirects_to, random.choice([301, 302, 307, 308]))
        if luck < 0.22:
            return status(random.choice([401, 403, 404, 410]))
        answer = self._document(truth, links=12 if url in self.seeds else 3)
        if luck < 0.36:
            return self._failures(truth, answer)
        return answer

    def _document(self, truth, links):
        random = self._random
        truth.links = random.sample(self._urls, links)
        truth.nofollow_links = random.sample(self._urls, random.choice([0, 0, 2]))
        tags, headers = "", []
        for _ in range(random.choice([0, 0, 1, 2, 3])):
            agent = random.choice(["robots", "robots", BOT, "otherbot"])
            values = random.sample(DIRECTIVES, random.randint(1, 2))
            truth.directives += [(agent, value) for value in values]
            text = random.choice([str, str.upper])(random.choice([",", ", ", " "]).join(values))
            if random.random() < 0.5:
                tags += f'<meta name="{agent}" content="{text}">'
            else:
                headers.append(text if agent == "robots" else f"{agent}: {text}")
        return page(
            *truth.links,
            *(f'<a rel="nofollow" href="{url}">x</a>' for url in truth.nofollow_links),
            head=tags,
            headers={"X-Robots-Tag": headers},
            **random.choice([{}, {}, {}, {"delay": 0.1}, {"drip": 0.02, "piece": 300}]),
        )

    def _failures(self, truth, answer) -> list[Response]:
        """Some bad answers before the good one, at times more than are retried."""
        random = self._random
        truth.retry_after = random.choice([0, 2])
        busy = status(429, {"Retry-After": truth.retry_after} if truth.retry_after else {})
        cuts = [replace(answer, cut=cut) for cut in (-1, 0, 200)]
        failure = random.choice([busy, busy, busy, *map(status, [408, 500, 502, 503]), *cuts])
        return [failure] * random.choice([1, 1, 1, 2, RETRIES + 1]) + [answer]
