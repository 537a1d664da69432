"""A document in, typed fields out.

The crawler's own process needs only `plan`; parsers and models load in the workers.
"""
