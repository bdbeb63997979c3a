"""Versioned types, and the protocols that join the parts."""
