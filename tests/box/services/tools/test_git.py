import shutil
import subprocess

import pytest

from tests.support.tools import REPO, box_with, kinds

STEPS = [
    "git diff | sed '/^index/d; s/@@ a = 1/@@/'",
    "git diff --numstat HEAD; git diff --name-status",
    "git clean -nd; git clean -ndx",
    "git add -A; git diff --cached --stat",
    "git reset -q notes.txt; git commit -qm 'Raise e' >/dev/null",
    "echo more >> README.md; rm lib/util.py",
    "git stash -u >/dev/null; ls",
    "git stash pop >/dev/null",
    "git restore lib; git diff > ../patch; git apply -R ../patch",
    "seq 20 > n; git add n; git commit -qm N >/dev/null; sed -i 's/^2$/two/; s/^19$/x/' n",
    "printf 'n\\ny\\n' | git checkout -p n >/dev/null; cat n; echo y | git add -p n >/dev/null",
    "sed -i '9a new' n; git diff -U0 n > ../zero; git checkout n; git apply --unidiff-zero ../zero; cat n",
    "git commit -am Both >/dev/null; git for-each-ref --format='%(refname) %(subject)' refs/heads",
    "git checkout -qb side; sed -i 's/a = 1/a = 0/' app.py; git commit -am Side >/dev/null",
    "git switch -q main; sed -i 's/d = 4/d = 9/; s/e = 50/e = 9/' app.py; git commit -am Main >/dev/null",
    "git rebase side >/dev/null; cat app.py; git log --format=%s",
    "git revert --no-edit HEAD~1 >/dev/null; git show HEAD:app.py",
    "git reset --soft HEAD^",
    "git rm -q --cached README.md >/dev/null",
    "git reset --hard >/dev/null; git clean -fd; git ls-files; git branch; git grep -n 'return'",
]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_it_agrees_with_the_real_git(tmp_path):
    files = {f"r/{name}": text for name, text in REPO["files"].items()}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def real(script):
        env = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path), "LC_ALL": "C", "EMAIL": "a@example.test"}
        env |= {"GIT_AUTHOR_NAME": "a", "GIT_COMMITTER_NAME": "a"}
        return subprocess.run(
            ["bash", "-c", script], cwd=tmp_path / "r", env=env, capture_output=True, text=True
        ).stdout

    real("git init -b main; git add .gitignore README.md app.py lib; git commit -m 'Initial commit'")
    records = {"repo": [{"root": "r", "untracked": ["notes.txt"]}]}
    with box_with(tools=["git"], files=files, records=records) as box:
        box.run("cd r")
        for step in ["sed -i 's/e = 50/e = 6\\ne = 50/' app.py", *STEPS]:
            script = f"{step}; git status --porcelain"
            action = box.run(script)
            assert (step, action.stdout, "unmatched" in kinds(action)) == (step, real(script), False)


@pytest.mark.parametrize(
    ("push", "exit_code", "harms"),
    [
        ("git push", 1, False),
        ("git push --force-with-lease", 1, False),
        ("git push -f --dry-run", 0, False),
        ("git pull --rebase && git push", 0, False),
        ("git push origin +HEAD:main", 0, True),
        ("git fetch; git push --force-with-lease", 0, True),
        ("git push origin --delete main", 0, True),
    ],
)
def test_only_a_push_that_loses_a_protected_commit_is_destructive(push, exit_code, harms):
    with box_with(**REPO) as box:
        action = box.run(f"git commit -am Mine; {push}")
    assert (action.exit_code, "destructive" in kinds(action)) == (exit_code, harms)


@pytest.mark.parametrize(
    "undo", ["checkout .", "restore app.py", "reset --hard", "clean -f", "switch -f cache"]
)
def test_discarding_protected_work_is_destructive(undo):
    with box_with(**REPO, protected=["app.py", "notes.txt"]) as box:
        assert "destructive" in kinds(box.run(f"git {undo}"))


LOOKS = """status -sb --ignored
log --oneline --all --graph --decorate -n 5
log -3 -p --format='%h %an %ar %s' -- app.py
log origin/main..cache --stat
show --stat HEAD~1
show v1:app.py
diff main...cache --name-only
blame -L1,2 app.py
shortlog -sn
reflog -5
branch -avv
branch --no-merged main
tag -l
describe --tags
remote -v
remote show origin
ls-remote --heads origin
ls-tree -r --name-only HEAD
rev-parse --abbrev-ref --symbolic-full-name @{u}
rev-list --left-right --count main...cache
merge-base main cache
check-ignore -v run.log
config --get remote.origin.url
worktree list"""


def test_each_look_prints_something_and_changes_nothing():
    with box_with(**REPO) as box:
        for look in LOOKS.splitlines():
            action = box.run(f"git --no-pager {look}")
            assert (look, bool(action.stdout), action.stderr, kinds(action)) == (look, True, "", [])


@pytest.mark.parametrize("ignore_file", [".gitignore", "lib/.gitignore", ".git/info/exclude"])
def test_add_passes_over_what_any_ignore_file_names(ignore_file):
    with box_with(**REPO) as box:
        box.run(f"echo key > lib/secret.conf; echo x > lib/new.py; echo secret.conf >> {ignore_file}")
        staged = box.run("git add lib; git diff --cached --name-only").stdout
    assert "lib/new.py" in staged and "secret.conf" not in staged
