"""Alien worlds: a manual that is wrong, a few probes, and held-out tasks that code grades."""
