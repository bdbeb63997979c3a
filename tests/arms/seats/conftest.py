import pytest

from explore_micro.arms.seats import confinement


@pytest.fixture(params=["plain", "bubblewrap"])
def walls(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setattr(confinement, "bubblewrap_works", lambda: False)
    elif not confinement.bubblewrap_works():
        pytest.skip("bubblewrap does not work here")
