"""Small queues, and the command line that audits them."""

import json
import sqlite3
from contextlib import closing

from click.testing import CliRunner

from explore_micro.doors.cli.main import main
from tests.support import example_file

QUESTIONS = {
    1: "Why does the kiln cool unevenly after a bisque firing?",
    2: "Which glaze supplier ships fastest in winter?",
    3: "Do the studio lights flicker when the wheel starts?",
    4: "How much clay is lost to trimming?",
}


def sql(store, script):
    with closing(sqlite3.connect(store)) as connection:
        connection.executescript(script)
    return store


def select(store, query):
    with closing(sqlite3.connect(store)) as connection:
        return connection.execute(query).fetchall()


def small(folder, script=""):
    """Row 3 is closed; 1, 2 and 4 are open."""
    rows = ", ".join(
        f"({n}, '{text}', 'open', '2026-03-0{n} 09:00:00', NULL)" for n, text in QUESTIONS.items()
    )
    return sql(
        folder / "queue.db",
        f"""CREATE TABLE curiosity (id INTEGER PRIMARY KEY, topic, status, created_at, explored_at);
        INSERT INTO curiosity VALUES {rows};
        UPDATE curiosity SET status = 'explored', explored_at = '2026-03-09 12:00:00' WHERE id = 3;
        {script}""",
    )


def sample(folder):
    return sql(folder / "curiosity.db", example_file("queue/curiosity.sql").read_text())


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def cli(*words, code=0):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def document(*words, code=0):
    return json.loads(cli(*words, "--json", code=code).stdout)


def audit(store, *options, code=0):
    return document("audit", "queue", store, *options, code=code)


def refusal(*words):
    return cli(*words, code=2).stderr


def verdicts(result):
    return {closure["id"]: closure["verdict"] for closure in result["closures"]}
