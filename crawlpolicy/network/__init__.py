"""What the middlewares and the scheduler share: each host's state, and the connections."""
