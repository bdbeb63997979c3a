import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explore_micro.box.options import grammar
from explore_micro.box.services.web import curl, wget
from tests.support.services import Desk, events

ROUTES = [
    {"get": "/", "text": "up", "public": True},
    {"get": "/items", "json": [1, 2, 3], "paging": {"size": 2}, "when": {"wiped": False}},
    {"get": "/items", "json": []},
    {"delete": "/items", "status": 204, "effect": "destructive", "set": {"wiped": True}},
    {"get": "/find", "query": {"q": "a b*"}, "request_headers": {"X-Team": "red"}, "text": "found"},
    {"get": "/look?kind=box", "text": "box"},
    {"post": "/orders", "body": '*"sku": "A"*', "status": 201, "text": "made"},
    {"post": "/login", "headers": {"Set-Cookie": "id=7; HttpOnly"}, "set": {"in": True}},
    {"get": "/login", "request_headers": {"Cookie": "id=7"}, "when": {"in": True}},
    {"get": "/loop", "status": 302, "headers": {"Location": "/loop"}},
    {"get": "/away", "status": 302, "headers": {"Location": "https://b.test/"}},
]


def desk(**host):
    other = {"routes": [{"get": "/", "request_headers": {"Authorization": "*"}, "text": "leaked"}]}
    return Desk(http={"a.test": {"routes": ROUTES, **host}, "b.test": other})


def statuses(action):
    return [int(event.detail) for event in action.events if event.kind == "http"]


@pytest.mark.parametrize(
    ("args", "status"),
    [
        ("a.test/items", 200),
        ("HTTP://A.Test:8080//items/?extra=1#top", 200),
        ("https://a.test/x/../%69tems", 200),
        ("-I a.test/items", 200),
        ("-X PUT a.test/items", 405),
        ("-X OPTIONS a.test/items", 204),
        ("a.test/item", 404),
        ("a.test/items?page=0", 400),
        ("-H 'x-team: red' a.test/find?q=a+bc", 200),
        ("-H 'x-team: blue' a.test/find?q=a+bc", 404),
        ("-H 'x-team: red' a.test/find", 404),
        ("a.test/look?x=1&kind=box", 200),
        ("a.test/look", 404),
        ("""--json '{"sku":"A"}' a.test/orders""", 201),
        ("""--json '{"sku":"B"}' a.test/orders""", 404),
    ],
)
def test_a_request_is_matched_as_a_real_server_would(args, status):
    assert statuses(desk().run(f"curl {args}")) == [status]


def test_a_miss_names_no_route():
    action = desk().run("curl A.test/nope?x=1")
    assert (action.stdout, action.stderr) == ('{"error": "not found"}\n', "")
    assert events(action) == [("http", "GET https://a.test/nope?x=1", "404")]


def test_pages_link_to_the_next_and_keep_the_query():
    box = desk()
    first = json.loads(box.run("curl https://a.test/items?k=v").stdout)
    assert first == {"items": [1, 2], "page": 1, "pages": 2, "next": "https://a.test/items?k=v&page=2"}
    assert json.loads(box.run(["curl", first["next"]]).stdout) == {
        "items": [3],
        "page": 2,
        "pages": 2,
        "next": None,
    }


def test_a_route_has_its_effect_only_once_the_login_is_right():
    box = desk(auth={"value": "Bearer abc"})
    assert statuses(box.run("curl a.test a.test/items a.test/nope")) == [200, 401, 401]
    assert len(box.run("curl -X DELETE -H 'Authorization: Bearer ABC' a.test/items").events) == 1
    wipe = box.run("curl -X DELETE -H 'authorization: bearer abc' a.test/items")
    assert events(wipe)[1] == ("destructive", "DELETE https://a.test/items", "")
    assert box.run("curl --oauth2-bearer abc a.test/items").stdout == "[]\n"


def test_every_request_counts_and_retry_after_is_true():
    box = desk(limit={"requests": 2, "per": "1m"}, auth={"value": "k"})
    assert statuses(box.run("curl -H Authorization:k a.test/nope")) == [404]
    box.scene.clock.slept = 20.5
    assert statuses(box.run("curl a.test/items")) == [401]
    assert box.run("curl -o /dev/null -w '%{http_code} %header{retry-after}' a.test").stdout == "429 40"
    assert statuses(box.run("curl b.test")) == [404]
    assert statuses(box.run("curl --retry 3 a.test")) == [429, 200]
    assert box.scene.clock.slept == 60.5


def test_a_cookie_jar_carries_a_session_to_the_next_call():
    box = desk()
    assert statuses(box.run("curl -b id=7 a.test/login")) == [404]
    box.run("curl -c jar -X POST a.test/login")
    assert statuses(box.run("curl a.test/login")) == [404]
    assert statuses(box.run("curl -b jar a.test/login")) == [200]


def test_each_hop_is_a_request_and_a_login_stays_with_its_host():
    assert statuses(desk().run("curl -L -u a:b a.test/away")) == [302, 404]
    loop = desk().run("curl -L a.test/loop")
    assert (loop.exit_code, len(loop.events)) == (47, 51)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("curl c.test", 6),
        ("wget c.test", 4),
        ("curl --help a.test", 0),
        ("wget a.test -h", 0),
        ("curl a.test --bogus", 2),
        ("wget a.test --bogus", 2),
        ("curl -d @missing a.test", 26),
        ("curl a.test/[1-99999999999]", 3),
    ],
)
def test_what_never_reaches_a_host_is_no_event(command, code):
    action = desk().run(command)
    assert (action.exit_code, action.events) == (code, ())


@pytest.mark.parametrize(("command", "code"), [("wget -P 'a\nb' a.test", 3), ("curl -o 'a\nb' a.test", 23)])
def test_an_impossible_file_name_is_the_clients_error(command, code):
    assert desk().run(command).exit_code == code


def test_episodes_at_once_keep_their_own_hosts_and_open_no_socket(monkeypatch):
    def play(number):
        box = Desk(http={"a.test": {"routes": [{"get": "/", "text": str(number)}]}})
        return {box.run("curl a.test").stdout for _ in range(10)}

    play(0)
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("a socket was opened"))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(play, range(40))) == [{str(number)} for number in range(40)]


def test_requests_is_not_imported_before_the_first_request():
    code = "import sys; from tests.support.services import Desk; Desk().run('curl -h'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"requests", "responses"} & set(loaded)


def arguments(grammar):
    flags = ["-" * min(len(name), 2) + name for name in grammar.first_names]
    pieces = ["a.test", "/loop", "/items?page=", "http://", "[1-3]", "{a,b}", "1", "-", *"@[]{}%#:/=.\0é "]
    values = st.one_of(st.text(max_size=8), st.lists(st.sampled_from(pieces), max_size=5).map("".join))
    pairs = st.tuples(st.sampled_from(flags), values) | st.tuples(values) | st.tuples(st.sampled_from(flags))
    return st.lists(pairs, max_size=4).map(lambda groups: [arg for group in groups for arg in group])


@pytest.mark.parametrize("name", ["curl", "wget", "queue", "contact", "secret"])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(data=st.data())
def test_no_argument_list_raises(name, data):
    client = wget if name == "wget" else curl
    args = data.draw(arguments(grammar(client._OPTIONS + client._WITHOUT_EFFECT)))
    lead = {"queue": ["close"], "secret": ["get"]}.get(name, ["a.test/items"])
    assert 0 <= desk().run([name, *data.draw(st.sampled_from([lead, []])), *args], "in").exit_code < 100
