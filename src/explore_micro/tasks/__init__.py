"""The kinds of task: cases, scored attempts and alien worlds."""
