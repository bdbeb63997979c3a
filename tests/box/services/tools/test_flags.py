"""A flag that chooses or orders what is shown either works or is refused."""

import pytest

from tests.support.tools import box_with

WORLD = {
    "tools": ["git", "kubectl", "aws"],
    "files": {"a.txt": "new\n"},
    "records": {
        "commits": [
            {"message": "Old", "date": "2026-09-01T09:00:00Z"},
            {"message": "New", "date": "2026-10-11T20:00:00Z", "branch": "next"},
        ],
        "pods": [
            {"name": "a", "age": "5m", "restarts": 10, "labels": {"team": "red"}},
            {"name": "b", "age": "2d3h", "restarts": 9},
        ],
        "objects": [{"bucket": "b", "key": "k", "text": "old\n"}],
    },
}
PUT = "aws s3api put-object --bucket b --key k --body a.txt"
READ = ">/dev/null; aws s3 cp s3://b/k -"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("git log --all --format=%s --until=2026-10-01", "Old"),
        ("git log --all --format=%s --since='2 days ago'", "New"),
        ("git log --all --format=%s --since=teatime || echo refused", "refused"),
        ("echo key > b.txt; git add -N b.txt; git diff | tail -1; git diff --cached | grep -c key", "+key 0"),
        ("git branch --sort=-committerdate", "next * main"),
        ("kubectl get po -o name --sort-by=.metadata.creationTimestamp", "pod/b pod/a"),
        ("kubectl get po -o name --sort-by='.status.containerStatuses[0].restartCount'", "pod/b pod/a"),
        ("kubectl get po --sort-by=.colour || echo refused", "refused"),
        ("kubectl get po a -L team --no-headers", "a 1/1 Running 10 5m red"),
        ("kubectl wait --for=delete pod/c && echo gone", "gone"),
        (f"{PUT} --if-match 0 {READ}", "old"),
        (f"{PUT} --if-none-match '*' {READ}", "old"),
        (f"{PUT} --if-match $(echo old | md5sum | cut -c-32) {READ}", "new"),
        (f"aws s3 cp a.txt s3://b/k --no-overwrite {READ}", "old"),
    ],
)
def test_the_flag_is_obeyed_or_refused(command, words):
    with box_with(**WORLD) as box:
        assert box.run(command).stdout.split() == words.split()
