"""What one of curl's transfers came to, and how `--write-out` tells it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

from explore_micro.box.services.web.messages import Request, Response, TransferFailed, header
from explore_micro.box.services.web.streams import Streams

ADDRESS = "192.0.2.10"
_FIELD = re.compile(r"%header\{(?P<header>[^{}]*)\}|%\{(?P<variable>[^{}]*)\}|%%|\\[nrt]")
_ESCAPES = {"%%": "%", "\\n": "\n", "\\r": "\r", "\\t": "\t"}
_PHASES = ("namelookup", "connect", "appconnect", "pretransfer", "redirect", "starttransfer", "total")


@dataclass(slots=True)
class Transfer:
    address: str
    file: str = "-"
    hops: list[tuple[Request, Response]] = field(default_factory=list)
    received: str = ""
    failure: TransferFailed | None = None

    @property
    def response(self) -> Response:
        return self.hops[-1][1] if self.hops else Response(0, {})

    @property
    def exit_code(self) -> int:
        return self.failure.code if self.failure else 0


def head_text(response: Response) -> str:
    return "\r\n".join([*response.head, "", ""])


def write_out(template: str, transfer: Transfer, streams: Streams) -> None:
    variables = _variables(transfer)
    headers = transfer.response.headers
    shown = {name: "" if value is None else str(value) for name, value in variables.items()}
    shown |= {name: f"{variables[name]:03}" for name in ("http_code", "response_code")}
    shown |= {f"time_{phase}": "0.000000" for phase in _PHASES}
    shown["json"] = json.dumps(variables, separators=(",", ":"), sort_keys=True)
    shown["header_json"] = json.dumps({name.lower(): [value] for name, value in headers.items()})
    stream, end = streams.stdout, 0
    for found in _FIELD.finditer(template):
        stream.append(template[end : found.start()])
        end, name = found.end(), found["variable"]
        if found["header"] is not None:
            stream.append(header(headers, found["header"]))
        elif name is None:
            stream.append(_ESCAPES[found[0]])
        elif name in ("stdout", "stderr"):
            stream = streams.stdout if name == "stdout" else streams.stderr
        elif name in shown:
            stream.append(shown[name])
        else:
            streams.stderr.append(f"curl: unknown --write-out variable: '{name}'\n")
    stream.append(template[end:])


def _variables(transfer: Transfer) -> dict[str, str | int | None]:
    response = transfer.response
    request = transfer.hops[-1][0] if transfer.hops else None
    redirect = None
    if request and response.location:
        with suppress(TransferFailed):
            redirect = str(request.url.join(response.location))
    return {
        "content_type": header(response.headers, "Content-Type") or None,
        "errormsg": str(transfer.failure) if transfer.failure else None,
        "exitcode": transfer.exit_code,
        "filename_effective": None if transfer.file == "-" else transfer.file,
        "http_code": response.status,
        "http_version": "1.1" if request else "0",
        "method": request.method if request else "GET",
        "num_connects": int(bool(request)),
        "num_headers": len(response.headers),
        "num_redirects": max(0, len(transfer.hops) - 1),
        "redirect_url": redirect,
        "remote_ip": ADDRESS if request else "",
        "remote_port": request.url.port if request else 0,
        "response_code": response.status,
        "scheme": request.url.scheme.upper() if request else None,
        "size_download": len(transfer.received.encode()),
        "size_header": sum(len(head_text(hop)) for _, hop in transfer.hops),
        "size_upload": len(request.body.encode()) if request else 0,
        "speed_download": 0,
        "speed_upload": 0,
        "ssl_verify_result": 0,
        "url": transfer.address,
        "url_effective": str(request.url) if request else transfer.address,
        **{f"time_{phase}": 0 for phase in _PHASES},
    }
