"""Sites before and after a redesign, for `repair`."""
