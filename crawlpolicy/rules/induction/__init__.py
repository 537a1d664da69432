"""Custom rules, learned from a few example pages and the values of their fields.

Each place where an example holds a value suggests selectors, and each selector has a cost that is
low for labels and meaningful names and high for positions. The site's other pages then show which
of them keep finding values that look like the examples', and on which values they agree.
"""

from crawlpolicy.rules.induction.examples import Example, ExampleError, Fields, check_examples
from crawlpolicy.rules.induction.learner import LearnedRules, learn

__all__ = ["Example", "ExampleError", "Fields", "LearnedRules", "check_examples", "learn"]
