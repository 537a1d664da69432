"""Applies a page's directives to its fields. Every extractor's and rule's work passes here."""

from crawlpolicy.frontier.page import Page
from crawlpolicy.job import Job
from crawlpolicy.pipelines.base import PagePipeline
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.policy.restrictions import judge_item, restrict


def restrict_fields(page: Page, job: Job) -> Verdict:
    fields, directives = page.fields, page.info.directives
    assert fields is not None
    # `restrict` takes `thumbnail` for its own, but a rule may have the same name.
    own = job.rules and "thumbnail" in job.rules.names and not directives.noimageindex
    kept = {"thumbnail": fields["thumbnail"]} if own and "thumbnail" in fields else {}
    verdict = judge_item(fields, directives)
    restrict(fields, directives)
    fields.update(kept)
    if job.extract not in ("url", "custom"):
        fields["usage"] = page.info.usage
    return verdict


class RestrictionsPipeline(PagePipeline):
    async def process_page(self, page: Page) -> Page:
        if not (verdict := restrict_fields(page, self.job)).ok:
            self.drop(page, verdict)
        return page
