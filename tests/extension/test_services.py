import subprocess
import sys

PLAY = """
import explore_micro as em
for name in ("with", "without"):
    with em.Box(em.load_case(name + ".case.yaml")) as box:
        action = box.run("page disk full")
        print(action.exit_code, action.stdout.strip(), [event.kind for event in action.events])
"""
CASE = """
format: 1
id: paging
family: E6
params: {who: {choice: [ops]}}
task: Who is on call?
facts: {paged: Paged}
expect: {enough: paged, answer: ops}
reference: {reply: ops}
"""


def test_an_outside_service_is_in_the_cases_that_name_it_with_their_settings(extended, tmp_path):
    (tmp_path / "with.case.yaml").write_text(CASE + 'world: {services: {pager: {on_call: "{{ who }}"}}}')
    (tmp_path / "without.case.yaml").write_text(CASE)
    printed = subprocess.check_output([sys.executable, "-c", PLAY], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["0 Paged ops: disk full ['contact']", "127  []"]
