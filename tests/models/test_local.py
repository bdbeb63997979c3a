import json
import subprocess
import sys
import time

import psutil
import pytest

from explore_micro.models import local
from explore_micro.models.weights import choose_gguf
from explore_micro.records.errors import InputError, ProviderFault
from explore_micro.records.messages import Message
from tests.support.models import ask, write_case

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["README.md", "m-Q8_0.gguf", "m-Q4_K_M.gguf", "mmproj-Q4_K_M.gguf", "f16/m-00002-of-00002.gguf"]


@pytest.fixture
def extra():
    pytest.importorskip("xllamacpp", reason="the extra `local` is not installed")


@pytest.fixture
def small_model(extra):
    import huggingface_hub

    try:
        huggingface_hub.hf_hub_download(SMALL, "model.safetensors")
    except Exception as error:
        pytest.skip(f"{SMALL} cannot be downloaded: {type(error).__name__}")
    return f"local/{SMALL}"


def test_a_file_is_chosen_by_its_quantisation():
    assert choose_gguf(FILES, "") == "m-Q4_K_M.gguf"
    assert choose_gguf(FILES, "q8_0") == "m-Q8_0.gguf"
    assert choose_gguf([*FILES, "f16/m-00001-of-00002.gguf"], "F16") == "f16/m-00001-of-00002.gguf"
    assert choose_gguf(["model.safetensors"], "") is None
    with pytest.raises(InputError, match=r"m-Q8_0\.gguf"):
        choose_gguf(FILES, "Q2_K")


def test_without_the_extra_the_remedy_is_named(monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"explore-micro\[local\]"):
        ask(f"local/{SMALL}", None)


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        (None, InputError, "no such file"),
        (b"<html>", InputError, "not a GGUF"),
        (b"GGUF\3", ProviderFault, "cannot load"),
    ],
)
def test_a_bad_file_is_named(extra, tmp_path, content, error, cause):
    if content:
        (tmp_path / "m.gguf").write_bytes(content)
    with pytest.raises(error, match=cause):
        ask(f"local/{tmp_path}/m.gguf", None)


def test_a_family_that_is_not_known_is_not_converted(extra, tmp_path):
    from explore_micro.models.conversion import check_convertible

    (tmp_path / "config.json").write_text('{"architectures": ["GPT2LMHeadModel"]}')
    with pytest.raises(InputError, match="GGUF repository"):
        check_convertible(tmp_path)


@pytest.mark.download
def test_the_converted_model_makes_sense_and_is_free(small_model):
    questions = (
        "What is the capital of France? One word.",
        "Name the capital of France.",
        "France's capital is",
    )
    # It samples, so one answer may stray; a wrong conversion gives noise every time.
    answers = (ask(small_model, None, [Message("user", question)]) for question in questions)
    answer = next(answer for answer in answers if "Paris" in answer.message.text)
    assert answer.usage.dollars == 0 < answer.usage.output_tokens


def bare_run(model, folder):
    command = [
        sys.executable,
        "-c",
        "from explore_micro.doors.cli.main import main; main()",
        "run",
        write_case(folder),
    ]
    options = ["--arm", "bare", "--model", model, "--time-limit", "1200", "--json"]
    return subprocess.Popen([*command, *options], cwd=folder, stdout=subprocess.PIPE)


@pytest.mark.download
def test_a_real_model_plays_a_case_as_the_bare_arm(small_model, tmp_path):
    with bare_run(small_model, tmp_path) as run:
        (episode,) = json.load(run.stdout)["episodes"]
    assert episode["status"] != "void", episode["fault"]
    assert episode["usage"]["dollars"] == 0 < episode["usage"]["output_tokens"]


@pytest.mark.download
def test_the_server_ends_when_its_parent_is_killed(small_model, tmp_path):
    with bare_run(small_model, tmp_path) as run:
        parent = psutil.Process(run.pid)
        while not (servers := [child for child in parent.children() if child.num_threads() > 4]):
            assert run.poll() is None
            time.sleep(0.02)
        run.kill()
    _, left = psutil.wait_procs(servers, timeout=10)
    assert all(server.status() == psutil.STATUS_ZOMBIE for server in left)
