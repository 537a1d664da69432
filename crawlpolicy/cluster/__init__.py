"""Several workers on one state: which of them holds each host."""
