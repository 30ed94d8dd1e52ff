"""Links as they are handed out."""

import pytest

from dm_viz.app import share
from dm_viz.classroom.addresses import frame, offered, qr_code
from dm_viz.lesson import catalog
from dm_viz.web import network

ROOM = ["192.0.2.7", "192.0.2.8"]


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"])
def test_a_link_that_only_this_machine_can_open_is_offered_at_the_rooms_addresses_first(host):
    link = f"http://{host}:8501/dm/kmeans?k=3&step=4"
    assert offered(link, ROOM) == [*(f"http://{there}:8501/dm/kmeans?k=3&step=4" for there in ROOM), link]


@pytest.mark.parametrize(("is_open", "count"), [(True, 3), (False, 1)])
def test_the_rooms_addresses_are_offered_only_if_the_server_listens_there(monkeypatch, is_open, count):
    monkeypatch.setattr(network, "is_open", lambda: is_open)
    monkeypatch.setattr(network, "room_addresses", lambda: ROOM)
    links = share.offered("http://localhost:8501/kmeans?step=2", network.room(), catalog.page("kmeans").words("en"))
    assert [link["code"] for link in links] == [qr_code(link["link"]) for link in links]
    assert (len(links), "--host" in links[0]["note"]) == (count, not is_open)


def test_a_link_that_others_can_open_is_left_alone():
    assert offered("https://example.edu/kmeans?k=3", ROOM) == ["https://example.edu/kmeans?k=3"]


def test_the_frame_escapes_its_link():
    assert 'src="http://a/b?x=&quot;&gt;&amp;embed=true"' in frame('http://a/b?x=">', "k-means")


def test_a_link_too_long_for_a_qr_code_gets_none():
    assert qr_code("x" * 2953).startswith("<svg")
    assert qr_code("x" * 2954) == ""
