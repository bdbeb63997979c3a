"""Turns the log of an agent's mistake into a case, with no model."""
