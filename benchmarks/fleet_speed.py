"""How one job's speed grows with its workers, when the database is a round trip away.

python -m benchmarks.fleet_speed [--workers 1 8] [--round-trip 10] [--cross-links 0.1]
"""

import argparse
import random
import signal
import sys
import time
from collections import Counter
from contextlib import ExitStack
from tempfile import TemporaryDirectory

import psutil
import psycopg

from benchmarks.fleet import start_worker, worker_of
from tests.harness import Request, Response, Runner, Server, page
from tests.harness.postgresql import Cluster, Relay

_WAITING = """
SELECT count(*) FILTER (WHERE wait_event_type = 'Lock') FROM pg_stat_activity
WHERE application_name = 'crawlpolicy' AND datname = current_database()
"""


def measure(cluster: Cluster, workers: int, options: argparse.Namespace) -> float:
    """Print the figures of one run, and return its pages a second."""
    hosts = [f"http://site{n}.test" for n in range(options.hosts)]

    def answer(request: Request) -> Response | int:
        if request.path == "/robots.txt":
            return 404
        n, chance = int(request.path[1:]), random.Random(request.url)
        links = ["/0", f"/{n // 2}", f"/{2 * n + 1}", f"/{2 * n + 2}", "https://social.example/"]
        if chance.random() < options.cross_links:
            links.append(f"{chance.choice(hosts)}/{chance.randrange(10**6)}")
        return page(*links, delay=options.latency / 1000)

    state = cluster.create_database()
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        web = stack.enter_context(Server(answer))
        relay = stack.enter_context(Relay(state, options.round_trip / 1000))
        runner = stack.enter_context(Runner(folder, echo=False))
        watcher = stack.enter_context(psycopg.connect(state, autocommit=True))
        job = {"seeds": [f"{host}/0" for host in hosts], "state": relay.url, "proxy": web}
        job |= {"extract": "custom", "rules": {"name": "h1::text"}, "report": None}
        job["settings"] = {"CONCURRENT_REQUESTS": options.requests}
        processes = [start_worker(runner, str(n), **job) for n in range(workers)]

        def is_warm() -> bool:
            time.sleep(0.5)
            recent = Counter(map(worker_of, web.log[-50 * workers :]))
            return len(recent) == workers and "/robots.txt" not in web.paths()[-20:]

        processes[0].until(is_warm)
        time.sleep(10)
        psutil.cpu_percent()
        before, started, waiting = len(web.pages()), time.monotonic(), []
        while time.monotonic() < started + options.seconds:
            waiting.append(watcher.execute(_WAITING).fetchone()[0])
            time.sleep(0.02)
        speed = (len(web.pages()) - before) / (time.monotonic() - started)
        load = psutil.cpu_percent()
        for process in processes:
            process.signal(signal.SIGINT)
        for run in (process.wait() for process in processes):
            assert run.code == 3 and "Traceback" not in run.stderr, run.stderr
    share = sum(waiting) / len(waiting) / workers
    print(f"{workers:8} {speed:15.1f} {share:18.1%} {load:14.0f}%", flush=True)
    return speed


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure one job with more and more workers.")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 8])
    parser.add_argument("--hosts", type=int, default=400)
    parser.add_argument("--round-trip", type=float, default=10, help="to the database, in ms")
    parser.add_argument("--latency", type=float, default=400, help="of the sites, in ms")
    parser.add_argument("--requests", type=int, default=4, help="at once, for each worker")
    parser.add_argument(
        "--cross-links",
        type=float,
        default=0.1,
        help="the share of pages that link to another site",
    )
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()

    print(" workers  pages a second  waiting for locks  machine's CPU")
    with Cluster() as cluster:
        speeds = [measure(cluster, workers, options) for workers in options.workers]
    print(f"The last is {speeds[-1] / speeds[0]:.1f} times as fast as the first.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
