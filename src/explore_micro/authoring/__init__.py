"""Blind authoring: a model writes cases, which are checked, repaired and sealed unseen."""
