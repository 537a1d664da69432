"""Trains the extraction models. Needs numpy, scikit-learn and catboost; the crawler does not."""
