"""Which of the user's selectors have found nothing on any page."""

from crawlpolicy.job import Job
from crawlpolicy.reporting.wording import counted


class SelectorTally:
    """Counts over the pages that one run extracts."""

    def __init__(self, job: Job) -> None:
        self._pages = 0
        rules = job.rules.names if job.rules else ()
        self._unmatched = {name: f"The rule for {name}" for name in rules}
        if job.content not in ("auto", "all"):
            self._unmatched["content"] = f"The content selector {job.content}"

    def note(self, matched: frozenset[str]) -> None:
        self._pages += 1
        for name in matched:
            self._unmatched.pop(name, None)

    def unmatched(self) -> dict[str, str]:
        """A sentence for each, by its name."""
        if not self._pages:
            return {}
        where = f"the {counted(self._pages, 'page')} that this run extracted"
        return {
            name: f"{what} matched nothing on {where}." for name, what in self._unmatched.items()
        }
