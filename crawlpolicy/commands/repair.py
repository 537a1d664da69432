"""`scrapy repair`: a job's rules, mended for its pages as they are after a redesign."""

import argparse
import shlex
import sys
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand

from crawlpolicy.commands import lookup
from crawlpolicy.reporting.logs import printable

if TYPE_CHECKING:
    from crawlpolicy.rules.repair import Finding, Repair
    from crawlpolicy.store.reader import JobReader


class CannotRepair(Exception):
    """The job has nothing to mend rules from. The message says what is missing."""


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[-O rules.json] [-a state=STATE] [-a job_name=NAME]"

    def short_desc(self) -> str:
        return "Mend a job's rules after a redesign, from the values that it remembers"

    def long_desc(self) -> str:
        return (
            "Finds the job's remembered values in its kept pages, and writes rules that give them "
            "again. It makes no request and leaves the job as it is. A rule that cannot be "
            "supported is left out, and the exit code is then 1."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        lookup.add_job_options(parser)
        lookup.add_output_option(parser, "write the rules to this .json file, not to stdout")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        with lookup.one_line_errors(CannotRepair):
            lookup.refuse_extra(args, "name a file with -O, and a job with -a job_name=")
            output = lookup.read_output(opts.output or "-:json", "json")
            with lookup.open_job(lookup.read_choice(opts), self.settings) as reader:
                result = _repair(reader)
            _show(result, to_stderr=output.path is None)
            if result.rules is not None:
                lookup.write_rules(result.rules, output, self.settings)
            if any(each.state == "repaired" for each in result.findings) and output.path:
                _advise(reader, str(output.path), result)
            if lost := [each.name for each in result.findings if each.state == "unsupported"]:
                raise CannotRepair(
                    f"no rule is written for {', '.join(map(repr, lost))}; "
                    "give learn an example of the page as it is now"
                )


def _repair(reader: "JobReader") -> "Repair":
    from crawlpolicy.extraction.rows import sources_of
    from crawlpolicy.rules import Rules
    from crawlpolicy.rules.repair import repair
    from crawlpolicy.standalone.kept import remembered_pages

    name, identity = reader.record.name, reader.record.identity
    if not identity.get("rules"):
        raise CannotRepair(f"the job {name} has no rules; choose another with -a job_name=")
    rules = Rules.parse(identity["rules"])
    has_details = bool(identity.get("details"))
    if has_details and not rules.rows:
        raise CannotRepair(f"the job {name} has details, whose pages are not kept; use learn")
    pages = remembered_pages(reader, rules)
    if not pages:
        raise CannotRepair(
            f"the job {name} keeps no HTML page that it has an item of; "
            "crawl it again with -a keep_pages=true"
        )
    items = (item for page in pages for item in page.items)
    if not any(item.get(field) is not None for item in items for field in rules.names):
        raise CannotRepair(f"the job {name} remembers no value of its rules; use learn")
    return repair(rules, pages, identity.get("rows"), sources_of, has_details=has_details)


def _show(result: "Repair", *, to_stderr: bool) -> None:
    from crawlpolicy.reporting.terminal import console

    out = console(stderr=to_stderr)
    width = max(len(each.name) for each in result.findings)
    for each in result.findings:
        out.print(printable(f"{each.name:{width}}  {_verdict(each)}"), soft_wrap=True)
        if each.state == "repaired":
            out.print(printable(f"{'':{width}}  {each.detail}"), soft_wrap=True)
    for warning in result.warnings:
        print(f"warning: {printable(warning)}", file=sys.stderr)


def _verdict(finding: "Finding") -> str:
    if finding.state == "unsupported":
        return f"no rule: {finding.detail}"
    agreed, total = finding.agreement
    text = f"{finding.state}: agrees on {agreed:,} of {total:,} {finding.unit}"
    agreed, total = finding.checked
    if finding.state == "repaired" and total:
        text += f", and on {agreed:,} of the {total:,} that were not used to learn it"
    return text


def _advise(reader: "JobReader", path: str, result: "Repair") -> None:
    """Other rules would make another job, which knows nothing of this one's items."""
    arguments = (f"job_name={reader.record.name}", f"rules={path}", "restart=true")
    text = "To go on with this job, crawl with " + " ".join(
        f"-a {shlex.quote(a)}" for a in arguments
    )
    rows = result.findings[0]
    if reader.record.identity.get("rows") and (rows.name, rows.state) == ("rows", "repaired"):
        text += ", and without -a rows"
    print(printable(text), file=sys.stderr)
