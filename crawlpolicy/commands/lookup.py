"""How the commands that look at a job read their arguments, find it and report a failure."""

import argparse
import json
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, NoReturn

from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings

from crawlpolicy.reporting.logs import printable
from crawlpolicy.reporting.wording import program

if TYPE_CHECKING:
    from crawlpolicy.export.output import Output
    from crawlpolicy.job import Job
    from crawlpolicy.store.database import Database
    from crawlpolicy.store.reader import JobReader

_ROUND_ARGUMENTS = (
    "changes", "folder", "report", "warc", "webhook", "alert",
    "only_new", "watch", "max_loss", "keep_pages", "restart",
)  # fmt: skip


def name_program(parser: argparse.ArgumentParser) -> None:
    parser.usage = (parser.usage or "").replace("scrapy", program(), 1)


def add_job_options(
    parser: argparse.ArgumentParser,
    which: str = "state, job_name, or any other argument of the crawl",
) -> None:
    name_program(parser)
    parser.add_argument(
        "-a",
        dest="arguments",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"{which} (may be repeated)",
    )


def add_output_option(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("-O", "--overwrite-output", dest="output", metavar="FILE", help=purpose)


def add_item_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-O",
        "--overwrite-output",
        action="append",
        default=[],
        metavar="FILE",
        help="write the items to FILE or FILE:FORMAT, or with -:FORMAT to stdout",
    )
    parser.add_argument(
        "-o", "--output", action="append", default=[], metavar="FILE", help="append instead"
    )


def read_output(text: str, format_: str) -> "Output":
    from crawlpolicy.export.output import Output

    try:
        return Output.parse(text, [format_])
    except ValueError as error:
        raise UsageError(f"-O: {error}") from None


def read_job(opts: argparse.Namespace) -> "tuple[Job, list[str]]":
    """The job that the `-a` options describe, and warnings about them."""
    from crawlpolicy.job import parse_job

    return parse_job(read_arguments(opts), require_starts=False)


def read_choice(opts: argparse.Namespace, but: Collection[str] = ()) -> "Job":
    """As `read_job`, where all options *but* some only say which stored job is meant."""
    from crawlpolicy.job import parse_job
    from crawlpolicy.job.names import EXTRACTION

    given = {name: value for name, value in read_arguments(opts).items() if name not in but}
    job, _ = parse_job(given, require_starts=False)
    is_whole_crawl = job.explicit or job.pattern or job.like
    ignored = sorted(given.keys() - {"state", "job_name", "job"})
    if ignored and not is_whole_crawl:
        name = ignored[0]
        raise UsageError(
            f"{name}: it has no effect here, and chooses no job, as job_name or all of a crawl's "
            f"arguments do; give it to {'reextract' if name in EXTRACTION else 'crawl'}"
        )
    return job


def refuse_outputs(job_arguments: Collection[str]) -> None:
    """For a command that fetches pages outside a crawl, and so has no round to write or report."""
    for name in _ROUND_ARGUMENTS:
        if name in job_arguments:
            raise UsageError(f"{name}: it has no effect on this command; give it to crawl")


def read_arguments(opts: argparse.Namespace) -> dict[str, object]:
    from crawlpolicy.job import Repeated
    from crawlpolicy.job.errors import quoted

    given: dict[str, list[str]] = {}
    for text in opts.arguments:
        name, equals, value = text.partition("=")
        if not equals:
            raise UsageError(f"-a needs NAME=VALUE, not {quoted(text)}")
        given.setdefault(name, []).append(value)
    return {name: Repeated(some) if some[1:] else some[0] for name, some in given.items()}


def read_urls(words: list[str], command: str) -> list[str]:
    from crawlpolicy.document.urls import without_credentials, without_session
    from crawlpolicy.job.errors import quoted
    from crawlpolicy.job.urls import absolute_url

    refuse_extra([word for word in words if word.startswith("-")], f"see {command} -h")
    if not words:
        raise UsageError(f"name a URL to {command}")
    urls = []
    for word in words:
        if (url := absolute_url(word.strip(), routes=True)) is None:
            raise UsageError(f"{quoted(word)} is not an http or https URL")
        urls.append(without_session(without_credentials(url)))
    return urls


def refuse_extra(words: list[str], advice: str) -> None:
    from crawlpolicy.job.errors import quoted

    if words:
        raise UsageError(f"unexpected {quoted(words[0])}; {advice}")


def wanted_name(job: "Job") -> str | None:
    """The arguments of a crawl name its job as well as `job_name` does. None means the latest."""
    return job.name if job.job_name or job.explicit or job.pattern or job.like else None


@contextmanager
def open_state(job: "Job", settings: BaseSettings) -> "Iterator[Database]":
    from crawlpolicy.store.location import connect, find_state

    with closing(connect(find_state(job.state, settings), create=False)) as database:
        yield database


@contextmanager
def open_job(job: "Job", settings: BaseSettings) -> "Iterator[JobReader]":
    from crawlpolicy.store.reader import JobReader

    with open_state(job, settings) as database:
        yield JobReader.open(database, wanted_name(job))


def write_rules(rules: object, output: "Output", settings: BaseSettings) -> None:
    with output.open() as file:
        file.write(json.dumps(rules, indent=2, ensure_ascii=False).encode() + b"\n")
    confirm("the rules", output, settings)


def confirm(what: str, output: "Output", settings: BaseSettings) -> None:
    if output.path and settings.getbool("LOG_ENABLED"):
        print(printable(f"Wrote {what} to {output.path}"), file=sys.stderr)


@contextmanager
def one_line_errors(*failures: type[Exception]) -> Iterator[None]:
    """End with 2 for a wrong argument, and with 1 for *failures* and unusable files."""
    from crawlpolicy.job import ArgumentError
    from crawlpolicy.store.database import StoreError

    expected: tuple[type[Exception], ...] = (StoreError, *failures)
    try:
        yield
        if sys.stdout:
            sys.stdout.flush()
    except (ArgumentError, UsageError) as error:
        _fail(2, error)
    except expected as error:
        _fail(1, error)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _fail(1, f"cannot write {error.filename or 'the output'}: {error.strerror or error}")
    except KeyboardInterrupt:
        _fail(130, "interrupted")


def _fail(code: int, message: object) -> NoReturn:
    print(f"error: {printable(message)}", file=sys.stderr)
    sys.exit(code)
