"""A document in, typed fields out.

The crawler's own process needs only `plan` and `pool`; parsers and models load in the workers.
"""
