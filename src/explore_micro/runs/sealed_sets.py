"""Seals case files, and opens sealed sets and runs."""

from collections.abc import Sequence
from pathlib import Path

from explore_micro.cases.sealing import Cover, SealedCase, SealKey, open_set, with_canary, write_set
from explore_micro.io.files import MAX_YAML_BYTES, read_bytes, write_atomically
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.runs.catalog import Entry, case_files, load
from explore_micro.runs.ledger import note_use
from explore_micro.runs.store import RunStore, is_run
from explore_micro.runs.validation import validate

SEEDS_CHECKED = 5


def check_new_set(out: Path, key: Path) -> None:
    if out.resolve() == key.resolve():
        raise InputError("--out and --key name one file, so the set would overwrite its key; give two")
    if out.suffix != ".sealed":
        raise InputError(f"{out}: a set's name must end in .sealed, so that pytest and `run` find it")
    if out.exists():
        raise InputError(f"{out} exists, and may be the only copy of its cases; give another --out")


def seal_files(paths: Sequence[Path], out: Path, key: Path) -> Cover:
    """Only valid cases are sealed, since nobody can mend one afterwards without seeing it."""
    check_new_set(out, key)
    files = [file for file in case_files(paths) if file.suffix != ".sealed"]
    if not files:
        raise InputError("there is no *.case.yaml to seal; check the paths")
    entries = [load(file, None)[0] for file in files]
    for file, found in zip(files, validate(entries, Options(variants=SEEDS_CHECKED)), strict=True):
        if not found["valid"]:
            raise InputError(f"{file} is not valid, so nothing was sealed: {found['problems'][0]}")
    cases = [_with_canary(file, entry) for file, entry in zip(files, entries, strict=True)]
    return write_set(out, cases, SealKey.made_if_missing(key))


def _with_canary(file: Path, entry: Entry) -> SealedCase:
    try:
        text = read_bytes(file, MAX_YAML_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{file} must be saved as UTF-8 to be sealed") from None
    return with_canary(f"{entry.info.id}.case.yaml", entry.info.family, text)


def unseal_into(path: Path, key: Path, out: Path | None) -> tuple[Path, list[str]]:
    """The folder of the open copy, and the ids of its cases. The ledger is told before anything shows."""
    store = RunStore.existing(path, key) if path.is_dir() or is_run(path) else None
    if store and not store.manifest.key_id:
        raise InputError(f"{path} is not sealed; it can be read as it is")
    cases = [] if store else open_set(path, SealKey(key))
    entries = store.entries() if store else [Entry.unsealed(case.text, path) for case in cases]
    # Under runs/, where git ignores it and no later `pytest cases/` picks it up.
    out = out or Path("runs", f"{store.folder.resolve().name if store else path.stem}-opened")
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} is in use; give another --out")
    note_use("opened", [entry.info for entry in entries if entry.sealed], path)
    if store:
        _copy_open(store, entries, RunStore(out))
    for place, case in enumerate(cases):
        name = Path(case.name).name
        write_atomically(out / (f"{place}-{name}" if (out / name).exists() else name), case.text)
    return out, [entry.source.info.id for entry in entries]


def _copy_open(store: RunStore, entries: Sequence[Entry], copy: RunStore) -> None:
    infos = {entry.info.hash: entry.source.info for entry in entries}
    with copy.locked():
        manifest = store.manifest.model_copy(update={"key_id": None, "cases": tuple(infos.values())})
        copy.start(manifest, [Entry(entry.source) for entry in entries])
        for result in store.results(opened=True):
            copy.put(result.model_copy(update={"sealed": False, "case": infos[result.key.case_hash].id}))
