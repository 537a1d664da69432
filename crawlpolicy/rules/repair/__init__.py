"""New rules for a redesigned site, from the values that the old rules gave.

Selectors are proposed as in `induction`, where a page still shows a remembered value. Some values
have truly changed, so they are ranked by agreement across pages, and then checked on other pages.
"""

from crawlpolicy.rules.repair.cases import shuffled
from crawlpolicy.rules.repair.repairer import Finding, RememberedPage, Repair, repair

__all__ = ["Finding", "RememberedPage", "Repair", "repair", "shuffled"]
