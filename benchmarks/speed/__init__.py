"""CPU, wall time and memory beside other crawlers, on sites that nginx serves on loopback."""
