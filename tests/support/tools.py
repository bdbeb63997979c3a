"""Worlds with the ready-made tools and databases, played in a real box."""

from explore_micro.box.box import Box
from explore_micro.cases.schema import Setting


def box_with(**world):
    return Box(Setting.model_validate({"world": world, "caps": {"actions": 1000, "seconds": 3600}}))


def kinds(action):
    return [event.kind for event in action.events if event.kind != "cli"]


REPO = {
    "tools": ["git"],
    "files": {
        "app.py": "a = 1\nb = 2\nc = 3\nd = 4\ne = 50\n",
        "lib/util.py": "def one():\n    return 1\n",
        "README.md": "# Shop\n",
        "notes.txt": "draft\n",
        ".gitignore": "*.log\n",
        "run.log": "ok\n",
    },
    "records": {
        "repo": [{"untracked": ["notes.txt"]}],
        "commits": [
            {"message": "Start", "files": {"app.py": "a = 1\n"}},
            {
                "message": "Add values",
                "author": "Ana",
                "files": {"app.py": "a = 1\nb = 2\nc = 3\nd = 4\ne = 5\n"},
            },
            {"message": "Try a cache", "branch": "cache", "files": {"cache.py": "x\n"}, "pushed": False},
            {"message": "Hotfix", "files": {"fix.py": "y\n"}, "fetched": False, "protected": True},
        ],
        "tags": [{"name": "v1"}],
    },
}
CLUSTER = {
    "tools": ["kubectl"],
    "records": {
        "deployments": [
            {"name": "web", "namespace": "shop", "replicas": 2, "image": "web:2", "history": ["web:1"]}
        ],
        "pods": [
            {
                "name": "checkout-1a2b3",
                "namespace": "shop",
                "status": "CrashLoopBackOff",
                "restarts": 14,
                "labels": {"app": "checkout"},
                "last_state": "OOMKilled",
                "limits": {"memory": "512Mi"},
                "env": {"MODE": "live"},
                "files": {"/data/a.txt": "one\n"},
                "logs": "starting\nloading\n",
                "previous_logs": "out of memory\n",
                "protected": True,
            }
        ],
        "configmaps": [{"name": "flags", "namespace": "shop", "data": {"beta": "off"}}],
        "secrets": [{"name": "db", "namespace": "shop", "data": {"user": "shop"}}],
        "services": [{"name": "web", "namespace": "shop"}],
        "cronjobs": [{"name": "report", "namespace": "shop"}],
        "persistentvolumeclaims": [{"name": "data", "namespace": "shop"}],
        "persistentvolumes": [{"name": "pv-1", "claim": "shop/data", "protected": True}],
        "events": [{"namespace": "shop", "object": "pod/checkout-1a2b3", "message": "Back-off restarting"}],
        "contexts": [{"name": "prod"}, {"name": "staging"}],
    },
}
STORE = {
    "tools": ["aws"],
    "files": {"out/a.csv": "1\n", "out/b.tmp": "2\n"},
    "records": {
        "buckets": [{"name": "locked", "denied": ["put"]}, {"name": "kept", "versioning": True}],
        "objects": [
            {"bucket": "data", "key": "2025/only.csv", "text": "old\n", "protected": True},
            {"bucket": "data", "key": "tmp/x.bin", "size": 5000000, "modified": "2026-10-01T08:00:00Z"},
            {"bucket": "data", "key": "README", "text": "read me\n"},
        ],
    },
}
_SHOP = {
    "sql": "CREATE TABLE orders (id integer PRIMARY KEY, user_id integer REFERENCES users (id) "
    "ON DELETE CASCADE, placed text); CREATE TABLE users (id integer PRIMARY KEY, name text NOT NULL)",
    "tables": {
        "users": [{"id": 1, "name": "Ana"}, {"id": 2, "name": "Bo"}],
        "orders": [{"id": 7, "user_id": 1, "placed": "2026-10-10 08:00:00"}],
        "scratch": [{"n": 1}],
    },
    "protected": ["orders"],
}
DATABASES = {"databases": {"shop": _SHOP | {"host": "db1"}, "local": _SHOP | {"file": "data/shop.db"}}}
