"""What people read: progress, summaries, explanations and reports."""
