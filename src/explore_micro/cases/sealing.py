"""Sealed sets: cases under authenticated encryption, whose size and commitment anyone can read."""

import base64
import hashlib
import os
import re
import secrets
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from explore_micro.io.files import read_bytes, write_atomically
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError

MAX_SET_BYTES = 100_000_000
CANARY = re.compile(r"explore-micro-canary-[0-9a-f]{32}")
_NONCE_BYTES = 12


class SealKey:
    """The one Codec for all sealed text: sets, transcripts and cached votes. AES-256-GCM."""

    def __init__(self, path: Path) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        written = read_bytes(path, 1000).decode("utf-8-sig", "replace").strip()
        if not re.fullmatch(r"[0-9a-fA-F]{64}", written):
            raise InputError(f"{path} is not a key; give the file that `explore-micro seal` made")
        secret = bytes.fromhex(written)
        self.path = path
        self.id = hashlib.sha256(b"key id" + secret).hexdigest()[:16]
        self._cipher = AESGCM(secret)

    @classmethod
    def made_if_missing(cls, path: Path) -> "SealKey":
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
                file.write(secrets.token_hex(32) + "\n")
        return cls(path)

    def require(self, key_id: str, what: object) -> None:
        if key_id != self.id:
            raise InputError(f"{self.path} is the wrong key for {what}; give the one that sealed it")

    def encode(self, text: str, bound_to: str = "") -> str:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return base64.b64encode(
            nonce + self._cipher.encrypt(nonce, text.encode(), bound_to.encode())
        ).decode()

    def decode(self, stored: str, bound_to: str = "") -> str:
        from cryptography.exceptions import InvalidTag

        try:
            raw = base64.b64decode(stored)
            # Base64 ignores stray characters and its last bits, and a changed byte must not pass.
            if base64.b64encode(raw).decode() == stored:
                return self._cipher.decrypt(
                    raw[:_NONCE_BYTES], raw[_NONCE_BYTES:], bound_to.encode()
                ).decode()
        except (InvalidTag, ValueError):
            pass
        raise InputError("sealed text was changed after it was sealed; restore the file")


class SealedCase(Record):
    name: str
    """Its file's name."""
    family: str
    text: str
    """The file as it was written, with the canary in a last comment."""


class Cover(Record):
    """What can be read of a set without its key. The encryption vouches for it."""

    format: Literal[1]
    size: int
    families: dict[str, int]
    commitment: str
    """The SHA-256 of the cases. Their canaries keep it from being guessed."""
    author: str | None = None
    """The model that wrote them, if one did."""
    key_id: str


class _SetFile(Cover):
    sealed: str


def with_canary(name: str, family: str, text: str) -> SealedCase:
    ending = "" if text.endswith("\n") else "\n"
    return SealedCase(
        name=name, family=family, text=f"{text}{ending}# explore-micro-canary-{secrets.token_hex(16)}\n"
    )


def write_set(path: Path, cases: Sequence[SealedCase], key: SealKey, author: str | None = None) -> Cover:
    contents = TypeAdapter(list[SealedCase]).dump_json(list(cases))
    cover = Cover(
        format=1,
        size=len(cases),
        families=dict(sorted(Counter(case.family for case in cases).items())),
        commitment=hashlib.sha256(contents).hexdigest(),
        author=author,
        key_id=key.id,
    )
    sealed = key.encode(contents.decode(), cover.model_dump_json())
    write_atomically(path, _SetFile(**cover.model_dump(), sealed=sealed).model_dump_json())
    return cover


def _read(path: Path) -> tuple[Cover, str]:
    content = read_bytes(path, MAX_SET_BYTES)
    try:
        stored = _SetFile.model_validate_json(content)
        if stored.model_dump_json().encode() == content.rstrip():
            return Cover(**stored.model_dump(exclude={"sealed"})), stored.sealed
    except ValidationError:
        if newer := re.match(rb'\{"format":([2-9]|\d\d+),', content):
            raise InputError(f"{path} has format {int(newer[1])}; upgrade explore-micro to read it") from None
    raise InputError(f"{path} is not a sealed set, or was changed after it was sealed; restore it")


def read_cover(path: Path) -> Cover:
    return _read(path)[0]


def open_set(path: Path, key: SealKey) -> list[SealedCase]:
    cover, sealed = _read(path)
    key.require(cover.key_id, path)
    try:
        return TypeAdapter(list[SealedCase]).validate_json(key.decode(sealed, cover.model_dump_json()))
    except InputError:
        raise InputError(f"{path} was changed after it was sealed; restore it") from None
