import pytest

from explore_micro.authoring import author
from explore_micro.authoring.inspection import inspect


@pytest.fixture
def quick_inspection(monkeypatch):
    """Drafts get the same checks in this process. Tests that start the real program still cover the other."""
    monkeypatch.setattr(author, "inspected", inspect)
