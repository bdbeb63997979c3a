"""`curl`, against the case's hosts."""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain, repeat

from explore_micro.box.options import BadOption, ParsedOptions, grammar
from explore_micro.box.program import Call, Output
from explore_micro.box.services.web.cookies import Jar
from explore_micro.box.services.web.curl_report import ADDRESS, Transfer, head_text, write_out
from explore_micro.box.services.web.curl_request import VERSION, RequestDraft
from explore_micro.box.services.web.messages import Request, Response, TransferFailed, header
from explore_micro.box.services.web.network import MOST_REQUESTS, HttpClient, Network
from explore_micro.box.services.web.streams import Streams
from explore_micro.box.services.web.url_globs import expand

_OPTIONS = """
    compressed cookie|b= cookie-jar|c= create-dirs data|d= data-ascii= data-binary= data-raw=
    data-urlencode= dump-header|D= fail|f fail-early fail-with-body form|F= form-string= get|G globoff|g
    head|I header|H= help|h include|i json= location|L location-trusted manual|M max-redirs# oauth2-bearer=
    output|o= output-dir= range|r= referer|e= remote-name|O remote-name-all request|X= retry#
    retry-all-errors retry-delay# retry-max-time# show-error|S show-headers silent|s upload-file|T= url=
    url-query= user|u= user-agent|A= verbose|v version|V write-out|w=
"""
_WITHOUT_EFFECT = """
    anyauth basic buffer cacert= capath= connect-timeout# continue-at|C= disable|q http1.0|0 http1.1 http2
    insecure|k ipv4|4 ipv6|6 keepalive limit-rate= max-filesize= max-time|m# no-buffer|N noproxy= parallel|Z
    path-as-is progress-bar|# progress-meter proto= raw remote-header-name|J remote-time|R retry-connrefused
    tcp-nodelay tlsv1.2 tlsv1.3
"""
HELP = """\
Usage: curl [options...] <url>
 -d, --data <data>          HTTP POST data (also --data-raw, --data-binary, --data-urlencode, --json)
 -D, --dump-header <file>   Write the received headers to <file>
 -f, --fail                 Fail fast with no output on HTTP errors
 -G, --get                  Put the post data in the URL and use GET
 -H, --header <header>      Pass a custom header to the server
 -I, --head                 Show document info only
 -i, --include              Include response headers in the output
 -L, --location             Follow redirects
 -o, --output <file>        Write to file instead of stdout
 -O, --remote-name          Write output to a file named as the remote file
 -s, --silent               Silent mode (with -S, errors are still shown)
 -u, --user <user:password> Server user and password
 -A, --user-agent <name>    Send User-Agent <name> to server
 -v, --verbose              Make the operation more talkative
 -w, --write-out <format>   Print <format> after completion
 -X, --request <method>     Specify the request method to use
"""
_TRY_HELP = "curl: try 'curl --help' or 'curl --manual' for more information\n"
_PROBLEMS = {
    "unknown": "is unknown",
    "ambiguous": "is ambiguous",
    "needs value": "requires parameter",
    "not a number": "expected a proper numerical parameter",
}
_TRANSIENT = (408, 429, 500, 502, 503, 504)
_LONGEST_WAIT = 86_400


def curl(network: Network, call: Call) -> Output:
    try:
        options, _ = grammar(_OPTIONS + _WITHOUT_EFFECT).parse(call.args, operand="url")
    except BadOption as bad:
        return Output(stderr=f"curl: option {bad.option}: {_PROBLEMS[bad.problem]}\n{_TRY_HELP}", exit_code=2)
    if "help" in options or "manual" in options:
        return Output(HELP)
    if "version" in options:
        return Output(f"curl {VERSION} (x86_64-pc-linux-gnu) libcurl/{VERSION}\nProtocols: http https\n")
    if "url" not in options:
        return Output(stderr=("curl: no URL specified!\n" if call.args else "") + _TRY_HELP, exit_code=2)
    streams = Streams(call)
    return streams.output(_Curl(network, options, streams).run())


class _Curl:
    def __init__(self, network: Network, options: ParsedOptions, streams: Streams) -> None:
        self._options = options
        self._streams = streams
        self._clock = network.clock
        follows = "location" in options or "location-trusted" in options
        redirects = int(options.get("max-redirs", 50)) if follows else None
        uses_cookies = "cookie" in options or "cookie-jar" in options
        self._jar = Jar(options.every("cookie"), streams) if uses_cookies else None
        self._client = HttpClient(network, redirects, keeps_method="request" in options, jar=self._jar)
        self._shows_head = any(name in options for name in ("include", "show-headers", "head"))
        self._dumped = False

    def run(self) -> int:
        exit_code = 0
        try:
            draft = RequestDraft(self._options, self._streams)
            template = self._template()
            for count, (address, file) in enumerate(self._downloads()):
                if count == MOST_REQUESTS:
                    raise TransferFailed(3, f"one call may name {MOST_REQUESTS} URLs at most")
                transfer = self._with_retries(draft, address, file)
                if template:
                    write_out(template, transfer, self._streams)
                exit_code = transfer.exit_code
                if exit_code and "fail-early" in self._options:
                    break
            if file := self._options.get("cookie-jar", ""):
                self._write(file, str(self._jar))
        except TransferFailed as failure:
            self._complain(failure)
            return failure.code
        return exit_code

    def _template(self) -> str:
        template = self._options.get("write-out", "")
        try:
            return re.sub("[\r\n]", "", self._streams.read(template[1:])) if template[:1] == "@" else template
        except OSError:
            raise TransferFailed(26, f"Failed to read {template[1:]}") from None

    def _downloads(self) -> Iterator[tuple[str, str | None]]:
        """Each URL with its file, which is None where the URL names it."""
        given = self._options.given
        files = [
            value if name == "output" else None for name, value in given if name in ("output", "remote-name")
        ]
        others = repeat(None if "remote-name-all" in self._options else "-")
        for pattern, file in zip(self._options.every("url"), chain(files, others), strict=False):
            for address, chosen in [(pattern, ())] if "globoff" in self._options else expand(pattern):
                yield address, None if file is None else _numbered(file, chosen)

    def _with_retries(self, draft: RequestDraft, address: str, file: str | None) -> Transfer:
        options, started, backoff = self._options, self._clock.slept, 1
        left = min(int(options.get("retry", 0)), 100)
        while True:
            transfer = self._attempt(draft, address, file)
            by_status = transfer.response.status in _TRANSIENT
            by_failure = transfer.exit_code == 6 or (transfer.failure and "retry-all-errors" in options)
            asked = header(transfer.response.headers, "Retry-After")
            wait = int(asked) if re.fullmatch("[0-9]{1,9}", asked) else 0
            wait = min(wait or max(0, int(options.get("retry-delay", 0))) or backoff, _LONGEST_WAIT)
            too_late = 0 < int(options.get("retry-max-time", 0)) < self._clock.slept - started + wait
            if left <= 0 or too_late or not (by_status or by_failure):
                return transfer
            cause = "HTTP error" if by_status else "timeout"
            self._warn(f"Problem : {cause}. Will retry in {wait} seconds. {left} retries left.")
            self._clock.slept += wait
            left, backoff = left - 1, min(backoff * 2, 600)

    def _attempt(self, draft: RequestDraft, address: str, file: str | None) -> Transfer:
        transfer = Transfer(address)
        try:
            request = draft.to(address)
            transfer.file = self._destination(request, file)
            try:
                self._receive(request, transfer)
            finally:
                self._save(transfer)
        except TransferFailed as failure:
            transfer.failure = failure
            self._complain(failure)
        return transfer

    def _destination(self, request: Request, file: str | None) -> str:
        name = request.url.file_name if file is None else file
        if not name:
            self._warn("Remote file name has no length!")
            raise TransferFailed(23, "Failed writing received data to disk/application")
        return name if name == "-" else posixpath.join(self._options.get("output-dir", ""), name)

    def _receive(self, first: Request, transfer: Transfer) -> None:
        for request, response in self._client.fetch(first):
            transfer.hops.append((request, response))
            if "verbose" in self._options:
                self._streams.stderr.append(_dialogue(request, response))
            if dump := self._options.get("dump-header", ""):
                self._write(dump, head_text(response), append=self._dumped)
                self._dumped = True
        status = transfer.response.status
        if status < 400 or "fail" not in self._options:
            transfer.received = transfer.response.body
        if status >= 400 and ("fail" in self._options or "fail-with-body" in self._options):
            raise TransferFailed(22, f"The requested URL returned error: {status}")

    def _save(self, transfer: Transfer) -> None:
        heads = [head_text(response) for _, response in transfer.hops if self._shows_head]
        text = "".join(heads) + transfer.received
        # As in curl, a transfer that failed with nothing to show leaves its file alone.
        if text or 200 <= transfer.response.status < (400 if "fail" in self._options else 600):
            self._write(transfer.file, text)

    def _write(self, file: str, text: str, append: bool = False) -> None:
        try:
            self._streams.write(file, text, append=append, make_folders="create-dirs" in self._options)
        except OSError as error:
            self._warn(f"Failed to open the file {file}: {error}")
            raise TransferFailed(23, "Failure writing output to destination") from None

    def _warn(self, text: str) -> None:
        if "silent" not in self._options:
            self._streams.stderr.append(f"Warning: {text}\n")

    def _complain(self, failure: TransferFailed) -> None:
        if "silent" not in self._options or "show-error" in self._options:
            self._streams.stderr.append(f"curl: ({failure.code}) {failure}\n")
        elif "verbose" in self._options:
            self._streams.stderr.append(f"* {failure}\n")


def _numbered(file: str, chosen: tuple[str, ...]) -> str:
    values = {f"#{number}": value for number, value in enumerate(chosen, start=1)}
    return re.sub(r"#\d+", lambda found: values.get(found[0], found[0]), file)


def _dialogue(request: Request, response: Response) -> str:
    connected = f"* Connected to {request.url.host} ({ADDRESS}) port {request.url.port} (#0)\n"
    sent = [f"> {line}\r\n" for line in (*request.head, "")]
    return "".join([connected, *sent, *(f"< {line}\r\n" for line in (*response.head, ""))])
