from pathlib import Path

from tests.support.cases import cli_json, invoke, invoke_json


def test_an_outside_kind_of_task_is_played_and_its_run_opens_without_the_package(extended):
    Path("echo.case.yaml").write_text("kind: echo\nid: echo\n")
    played = cli_json("run", "echo.case.yaml", "--seat", "cat", "--seed", "7", "--out", "r")
    assert [(each["reply"], each["points"], each["possible"]) for each in played["episodes"]] == [
        ("Repeat: 7", 1, 1)
    ]
    assert invoke_json("report", "r")["points"] == 1
    assert "install the package that adds it" in invoke("validate", "echo.case.yaml", exit_code=2).stderr
