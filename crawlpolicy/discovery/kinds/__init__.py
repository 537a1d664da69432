"""A site's kinds of page, from its URLs and a sample of its pages.

URLs that are spelt alike have one shape, and pages that are built alike have one template. The
sample is spread over the shapes. `labels` joins shapes, templates and the site's sections into
kinds, and each is written out as a regex. Nothing here depends on chance or on a clock.
"""

from crawlpolicy.discovery.kinds.classification import Kinds, PageKind
from crawlpolicy.discovery.kinds.sample import Sample, SampledPage
from crawlpolicy.discovery.kinds.templates import features_of

__all__ = ["Kinds", "PageKind", "Sample", "SampledPage", "features_of"]
