"""A daily job against models of sites that change, have bad days, and know what they hold."""
