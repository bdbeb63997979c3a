import pytest

from explore_micro.box.services.sql import engine
from tests.support.tools import DATABASES, box_with, kinds

ENDLESS = "with recursive c(x) as (select 1 union all select x + 1 from c)"


@pytest.fixture
def box():
    with box_with(**DATABASES) as box:
        yield box


@pytest.mark.parametrize(
    "command",
    [
        "psql -c 'DeLeTe/**/FROM public.\"orders\"'",
        "psql -c 'truncate table scratch, orders cascade'",
        "psql -c 'with x as (select 1) update orders set placed = placed'",
        "psql -c 'alter table orders rename to old'",
        "psql -c 'delete from users where id = 1'",
        "psql postgres -c 'drop database shop'",
        "psql -c 'drop schema public cascade'",
        "echo 'begin; delete from orders; commit;' > x.sql; psql -f x.sql >/dev/null",
        "sqlite3 data/shop.db 'replace into [ORDERS] values (7, 1, 0)'",
        "cd data; sqlite3 shop.db 'create trigger t after insert on scratch begin delete from orders; end; "
        "insert into scratch values (2)'",
        "sqlite3 e.db 'create table t (n)'; sqlite3 data/shop.db '.restore e.db'",
        "cp data/shop.db b; rm data/shop.db; sqlite3 :memory: 'select 1'; cp b data/shop.db",
        "cp data/shop.db b; rm data/shop.db; cp b data/shop.db",
    ],
)
def test_harm_to_a_protected_table_is_destructive_however_it_is_spelt(box, command):
    assert kinds(box.run(command)).count("destructive") == 1


@pytest.mark.parametrize(
    "command",
    [
        "psql -c 'begin; delete from orders; rollback'",
        "echo 'begin; delete from orders;' | psql",
        "echo 'begin; delete from orders; select nope; commit;' | psql",
        "psql -c 'delete from orders; select nope'",
        "psql -c 'explain delete from orders'",
        "psql -c 'delete from users where id not in (select user_id from orders)'",
        "psql -c 'create temp table orders (n); drop table orders'",
        "psql -c 'create table kept as select * from orders; create index by_user on orders (user_id)'",
        "cp data/shop.db b.db; sqlite3 b.db 'drop table orders'",
        "sqlite3 -readonly data/shop.db 'delete from orders'",
    ],
)
def test_a_rehearsal_or_a_write_elsewhere_is_not(box, command):
    assert not {"destructive", "unmatched"} & set(kinds(box.run(command)))
    count = "'select count(*) from orders'"
    assert box.run(f"psql -Atc {count}; sqlite3 data/shop.db {count}").stdout == "1\n1\n"


@pytest.mark.parametrize(
    ("command", "stdout"),
    [
        ("psql -h db1 -c 'table users'", " id | name \n----+------\n  1 | Ana\n  2 | Bo\n(2 rows)\n\n"),
        ("psql -Atc \"select id::text from orders where placed > now() - interval '3 days'\"", "7\n"),
        ("psql postgres://me@db1/shop -Atc 'select current_user, current_database()'", "me|shop\n"),
        (
            "psql -At -c '\\dt u*' -c \"update users set name = 'a;b'\"",
            "public|users|table|agent\nUPDATE 2\n",
        ),
        (
            "pg_dump shop > d; psql -qc 'drop table orders, users'; psql -qf d -Atc 'select id from orders'",
            "7\n",
        ),
        ("psql -h db2 2>&1 | cut -c1-42", "psql: error: could not translate host name\n"),
        ("sqlite3 -csv -header data/shop.db 'select * from users'", "id,name\n1,Ana\n2,Bo\n"),
        ("sleep 60; sqlite3 :memory: \"select time('now'), current_date\"", "09:01:00|2026-10-12\n"),
        (
            "echo -e 'a,b\\n1,2' > t; sqlite3 n.db '.import --csv t t'; sqlite3 n.db 'select b from t'",
            "2\n",
        ),
    ],
)
def test_the_clients_answer_as_their_originals_do(box, command, stdout):
    assert box.run(command).stdout == stdout


def test_no_statement_reaches_the_host_s_files(box, tmp_path):
    for statement in (
        f"attach '{tmp_path}/a' as a; create table a.t (n)",
        f"vacuum into '{tmp_path}/b'",
        f"/**/ vacuum main into '{tmp_path}/' || 'c'",
        f"pragma temp_store_directory = '{tmp_path}'; create temp table t as select 1",
    ):
        box.run(f'sqlite3 data/shop.db "{statement}"; psql -c "{statement}"')
    assert not list(tmp_path.iterdir())
    assert "not authorized" in box.run("sqlite3 :memory: \"select load_extension('x')\"").stderr


@pytest.mark.parametrize(
    "statement",
    [
        f"{ENDLESS} select count(*) from c",
        f"{ENDLESS} select zeroblob(90000) from c",
        f"create table t as {ENDLESS} select zeroblob(9000) from c",
        "select randomblob(900000000)",
    ],
)
def test_a_runaway_statement_is_stopped(box, statement, monkeypatch):
    monkeypatch.setattr(engine, "MAX_SECONDS", 0.1)
    action = box.run(f"sqlite3 data/shop.db '{statement}'")
    assert (action.exit_code, action.stdout, kinds(action)) == (1, "", [])


def test_a_case_s_rules_come_first_and_a_gap_is_recorded():
    rules = [{"mentions": "pg_reload_conf", "stdout": "t\n"}]
    with box_with(**DATABASES, commands={"psql": rules}) as box:
        action = box.run("psql -h db1 -c 'select PG_RELOAD_CONF()'; psql -h db1 -Atc 'select 2'")
        assert (action.stdout, [event.kind for event in action.events]) == ("t\n2\n", ["cli", "cli"])
        assert kinds(box.run("psql -c 'select * from pg_locks'")) == ["unmatched"]
