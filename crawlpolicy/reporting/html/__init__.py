"""The report as one page that needs no other file, from one pass over the ledger."""

import base64
import hashlib
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from typing import get_args

from jinja2 import Environment, StrictUndefined

from crawlpolicy import __version__
from crawlpolicy.reporting import wording
from crawlpolicy.reporting.html.chart import progress_chart
from crawlpolicy.reporting.html.hosts import notable_hosts
from crawlpolicy.reporting.html.rules import RuleTally
from crawlpolicy.reporting.html.sample import Sample
from crawlpolicy.reporting.html.tree import PathTree
from crawlpolicy.reporting.summary import summarise
from crawlpolicy.store.reader import JobReader


def render(reader: JobReader, *, running: bool = False) -> Iterator[str]:
    """The page, in pieces. Its size and the memory it takes are bounded, however long the job."""
    summary = replace(summarise(reader), running=running)
    total = sum(summary.outcomes.values())
    tree, rules, sample = (
        PathTree(total),
        RuleTally(reader.record.identity),
        Sample(summary.outcomes),
    )
    for entry in reader.ledger():
        tree.add(entry)
        rules.add(entry)
        sample.add(entry)

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "number": "{:,}".format,
        "counted": wording.counted,
        "duration": wording.duration,
        "meaning": wording.meaning,
        "timestamp": wording.timestamp,
    }
    script = _resource("report.js")
    return environment.from_string(_resource("report.html")).generate(
        version=__version__,
        style=_resource("report.css"),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        record=reader.record,
        summary=summary,
        outcomes=sorted(summary.outcomes.items(), key=lambda each: _place(each[0])),
        total=total,
        chart=progress_chart(reader),
        hosts=notable_hosts(reader),
        sites=tree.finish(),
        rules=rules.counts,
        sample=sample,
    )


def _place(outcome: str) -> int:
    """Outcomes of one colour stand together."""
    return get_args(wording.Tone).index(wording.meaning(outcome).tone)


def _resource(name: str) -> str:
    # Scrapyd runs the package from a zip file, in which there is no path to open.
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
