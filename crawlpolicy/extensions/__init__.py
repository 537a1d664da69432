"""A run's start and end: progress, summary, webhook and exit code."""
