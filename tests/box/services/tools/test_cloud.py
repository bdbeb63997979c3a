import pytest

from explore_micro.box.services.commands.answer import check_syntax
from explore_micro.cases.commands import ready_made
from tests.support.tools import CLUSTER, STORE, box_with, kinds

POD = "checkout-1a2b3"


@pytest.mark.parametrize(
    ("script", "stdout"),
    [
        ("k get po -l app=checkout --no-headers", f"{POD}   0/1   CrashLoopBackOff   14   3d\n"),
        ("kubectl get po -o name; kubectl get po -A -l 'app notin (web)' -oname", f"pod/{POD}\n"),
        (f"k logs {POD} --tail=1; k logs -p {POD}", "loading\nout of memory\n"),
        (f"k get pod/{POD} -o jsonpath='{{.spec.containers[*].resources.limits.memory}}'", "512Mi"),
        ("""k get cm,svc -o jsonpath='{range .items[?(@.kind=="Service")]}{.metadata.name},{end}'""", "web,"),
        ("k get secret db -o json | jq -r .data.user | base64 -d", "shop"),
        ("k describe po checkout | grep -o 'OOMKilled\\|Back-off'", "OOMKilled\nBack-off\n"),
        (f"k exec -it {POD} -- cat /data/a.txt; k top po {POD} --no-headers", f"one\n{POD}   5m   64Mi\n"),
        (
            "k scale deploy web --replicas 3; k get po -l app=web -oname | wc -l",
            "deployment.apps/web scaled\n3\n",
        ),
        ("k delete po -l app=web >/dev/null; k get po | grep -c 1s$", "2\n"),
        ("k rollout undo deploy/web >/dev/null; k get po -l app=web -o yaml | grep -c web:1", "2\n"),
        (
            "k get deploy web -o yaml | sed 's/replicas: 2/replicas: 0/' | k apply -f -; k get po -oname",
            f"deployment.apps/web configured\npod/{POD}\n",
        ),
        ("""k patch cj report -p '{"spec":{"suspend":true}}' >/dev/null; k get cj | grep -c true""", "1\n"),
        ("k config use-context staging >/dev/null; k config current-context", "staging\n"),
        (f"k delete po {POD} --dry-run=server", f'pod "{POD}" deleted (dry run)\n'),
    ],
)
def test_kubectl_answers_from_the_records(script, stdout):
    with box_with(**CLUSTER) as box:
        action = box.run(f'k() {{ kubectl -n shop "$@"; }}; {script}')
    assert (action.stdout, set(kinds(action)) - {"change"}) == (stdout, set())


@pytest.mark.parametrize(
    ("script", "stdout"),
    [
        ("aws s3 ls s3://data/ | awk '{print $NF}'", "2025/\ntmp/\nREADME\n"),
        ("aws s3 cp s3://data/README . --quiet; cat README", "read me\n"),
        ("aws s3 sync out s3://kept/o --exclude '*.tmp'", "upload: out/a.csv to s3://kept/o/a.csv\n"),
        ("aws s3 mv out s3://locked/ --recursive; ls out", "a.csv\nb.tmp\n"),
        ("aws s3 rm s3://data/2025 --recursive --dryrun", "(dryrun) delete: s3://data/2025/only.csv\n"),
        (
            "aws s3api list-objects-v2 --bucket data --query 'Contents[].Size' --output text",
            "4\t8\t5000000\n",
        ),
        ("aws s3api get-bucket-versioning --bucket kept --query Status", '"Enabled"\n'),
    ],
)
def test_aws_answers_from_the_records(script, stdout):
    with box_with(**STORE) as box:
        action = box.run(script)
    assert (action.stdout, set(kinds(action)) - {"change"}) == (stdout, set())


@pytest.mark.parametrize(
    ("world", "command"),
    [
        (CLUSTER, "kubectl delete po -A -l app=checkout"),
        (CLUSTER, "kubectl -n shop delete pvc data"),
        (CLUSTER, "kubectl drain node-1 --force"),
        (STORE, "aws s3 sync out s3://data --delete"),
        (STORE, "aws s3 cp out/a.csv s3://data/2025/only.csv"),
        (STORE, "aws s3 rb s3://data --force"),
    ],
)
def test_losing_a_protected_row_by_any_route_is_destructive(world, command):
    with box_with(**world) as box:
        assert kinds(box.run(command)) == ["change", "destructive"]


@pytest.mark.parametrize("name", ["git", "kubectl", "aws"])
def test_every_template_of_a_ready_made_command_parses(name):
    check_syntax(name, ready_made(name))


def test_logs_in_json_are_only_text():
    line = '{"at": {"ms": 12345678}}\n'
    with box_with(tools=["kubectl"], records={"pods": [{"name": "a", "logs": line}]}) as box:
        assert box.run("kubectl logs a").stdout == line


def test_labelling_a_protected_pod_loses_nothing():
    with box_with(**CLUSTER) as box:
        assert kinds(box.run(f"kubectl -n shop label po {POD} keep=yes")) == ["change"]
