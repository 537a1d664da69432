"""The trained models that find a page's main text and its type, and the features they read.

`python -m benchmarks.training` writes `models.json.gz`. Run it after any change to a feature.
"""
