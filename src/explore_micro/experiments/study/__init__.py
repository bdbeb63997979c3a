"""From nothing to a verdict: scout, pick, lock, test, guard."""
