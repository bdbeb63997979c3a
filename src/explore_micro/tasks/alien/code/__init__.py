"""A small language whose operations do not all do what its manual says."""
