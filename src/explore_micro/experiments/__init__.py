"""Plans, locks and verdicts."""
