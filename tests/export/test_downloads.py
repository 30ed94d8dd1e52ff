"""The app's download buttons, with Streamlit's button replaced by a note of what it was given."""

import pytest
from dm_viz.web.classroom import downloads
from dm_viz.web.session import Session, Visit

from dm_viz.lesson.spec import RunSpec


@pytest.fixture
def buttons(monkeypatch):
    drawn = {}
    monkeypatch.setattr(downloads.st, "download_button", lambda _, data, name, *__, **___: drawn.update({name: data}))
    return drawn


def test_a_download_is_of_the_run_on_display_when_it_is_pressed(buttons):
    session = Session("en", page="kmeans", visits={"kmeans": Visit(RunSpec("kmeans", "han-kmeans"))})
    downloads.show(session)
    session.visit.change({"k": "2"})
    assert list(buttons) == ["kmeans-han-kmeans.html", "kmeans-han-kmeans.print.html", "kmeans-han-kmeans.md"]
    assert b"dm-plotly" in buttons["kmeans-han-kmeans.html"]()
    assert b"with k = 2" in buttons["kmeans-han-kmeans.md"]()
