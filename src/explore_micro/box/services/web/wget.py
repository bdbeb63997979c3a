"""`wget`, against the case's hosts."""

import posixpath
from itertools import count
from urllib.parse import unquote

from explore_micro.box.options import BadOption, ParsedOptions, grammar
from explore_micro.box.program import Call, Output
from explore_micro.box.services.usage import usage_error
from explore_micro.box.services.web.curl_report import ADDRESS, head_text
from explore_micro.box.services.web.messages import Request, Response, TransferFailed, Url, merged
from explore_micro.box.services.web.network import HttpClient, Network, basic_auth, typed_headers
from explore_micro.box.services.web.streams import Streams

VERSION = "1.21.3"
_OPTIONS = """
    body-data= body-file= content-on-error directory-prefix|P= header= help|h http-password= http-user=
    max-redirect# method= no|n= no-clobber no-verbose output-document|O= output-file|o= password= post-data=
    post-file= quiet|q referer= save-headers server-response|S spider user= user-agent|U= version|V
"""
_WITHOUT_EFFECT = """
    auth-no-challenge cache check-certificate connect-timeout= content-disposition continue|c cookies
    dns-timeout= inet4-only|4 progress= proxy read-timeout= retry-connrefused show-progress timeout|T=
    timestamping|N tries|t= verbose|v wait|w= waitretry=
"""
HELP = f"""\
GNU Wget {VERSION}, a non-interactive network retriever.
Usage: wget [OPTION]... [URL]...

  -q,  --quiet                     quiet (no output)
  -nv, --no-verbose                turn off verboseness, without being quiet
  -O,  --output-document=FILE      write documents to FILE (- for standard output)
  -P,  --directory-prefix=PREFIX   save files to PREFIX/..
  -S,  --server-response           print server response
       --spider                    don't download anything
       --header=STRING             insert STRING among the headers
       --user=USER --password=PASS set the user and password
       --post-data=STRING          use the POST method; send STRING as the data
       --method=HTTPMethod         use method "HTTPMethod" in the request
       --body-data=STRING          send STRING as data. --method MUST be set
       --content-on-error          output the received content on server errors
"""
_PROBLEMS = {
    "unknown": "unrecognized option '{}'",
    "ambiguous": "option '{}' is ambiguous",
    "needs value": "option '{}' requires an argument",
    "not a number": "{}: Invalid number.",
}
_GENERIC, _FILE, _NETWORK, _LOGIN, _SERVER = 1, 3, 4, 6, 8


def wget(network: Network, call: Call) -> Output:
    try:
        options, _ = grammar(_OPTIONS + _WITHOUT_EFFECT).parse(call.args, operand="url")
    except BadOption as bad:
        return usage_error("wget", _PROBLEMS[bad.problem].format(bad.option))
    if "help" in options:
        return Output(HELP)
    if "version" in options:
        return Output(f"GNU Wget {VERSION} built on linux-gnu.\n")
    if "url" not in options:
        return Output(stderr=usage_error("wget", "missing URL").stderr, exit_code=_GENERIC)
    streams = Streams(call)
    try:
        return streams.output(_Wget(network, options, streams).run())
    except OSError as error:
        streams.stderr.append(f"wget: cannot open a file: {error}\n")
        return streams.output(_GENERIC)


class _Wget:
    def __init__(self, network: Network, options: ParsedOptions, streams: Streams) -> None:
        self._options = options
        self._streams = streams
        self._clock = network.clock
        self._client = HttpClient(network, int(options.get("max-redirect", 20)))
        self._terse = "no-verbose" in options or "v" in options.every("no")
        self._log: list[str] = []
        file = options.get("post-file", options.get("body-file", ""))
        self._body = streams.read(file) if file else options.get("post-data", options.get("body-data", ""))

    def run(self) -> int:
        if "output-document" in self._options:
            self._streams.write(self._options.get("output-document", ""), "")
        codes = [self._download(address) for address in self._options.every("url")]
        self._streams.write(self._options.get("output-file", "/dev/stderr"), "".join(self._log))
        return min(filter(None, codes), default=0)

    def _download(self, address: str) -> int:
        try:
            url = Url.parse(address.replace(" ", "%20"))
        except TransferFailed as failure:
            self._say(f"{address}: {'Unsupported scheme' if failure.code == 1 else 'Invalid URL'}.")
            return _GENERIC
        if (file := self._destination(url)) is None:
            self._say("File already there; not retrieving.")
            return 0
        try:
            for request, response in self._client.fetch(self._request(url)):
                self._narrate(request, response)
        except TransferFailed as failure:
            unresolved = f"wget: unable to resolve host address '{str(failure).rpartition(' ')[2]}'"
            self._say(unresolved if failure.code == 6 else f"wget: {failure}")
            return _SERVER if failure.code == 47 else _NETWORK
        return self._conclude(response, file)

    def _request(self, url: Url) -> Request:
        options = self._options
        posts = "post-data" in options or "post-file" in options
        method = options.get("method", "").upper() or (
            "POST" if posts else "HEAD" if "spider" in options else "GET"
        )
        user = options.get("http-user", options.get("user", ""))
        password = options.get("http-password", options.get("password", ""))
        standing = {
            "User-Agent": options.get("user-agent", f"Wget/{VERSION}"),
            "Accept": "*/*",
            "Referer": options.get("referer", ""),
            "Content-Type": "application/x-www-form-urlencoded" if posts or self._body else "",
            **basic_auth(f"{user}:{password}" if user else url.login),
        }
        headers = merged(standing, typed_headers(options.every("header")))
        return Request(method, url, {name: value for name, value in headers.items() if value}, self._body)

    def _destination(self, url: Url) -> str | None:
        """None where the file exists and is to be left alone."""
        options = self._options
        if "output-document" in options:
            return options.get("output-document", "")
        name = (unquote(url.file_name) or "index.html") + (f"?{url.query}" if url.query else "")
        path = posixpath.join(options.get("directory-prefix", ""), name.replace("/", "%2F"))
        if not self._streams.exists(path):
            return path
        if "no-clobber" in options or "c" in options.every("no"):
            return None
        return next(copy for number in count(1) if not self._streams.exists(copy := f"{path}.{number}"))

    def _conclude(self, response: Response, file: str) -> int:
        options, failed = self._options, response.status >= 400
        if "spider" not in options and (not failed or "content-on-error" in options):
            text = (head_text(response) if "save-headers" in options else "") + response.body
            named = "output-document" in options
            try:
                self._streams.write(file, text, append=named, make_folders=not named)
            except OSError as error:
                self._say(f"Cannot write to '{file}' ({error}).")
                return _FILE
            where = "written to stdout" if file == "-" else f"'{file}' saved"
            self._say(f"{self._time} - {where} [{response.size}/{response.size}]")
        elif not failed:
            self._say("Remote file exists.")
        if response.status == 401:
            self._say("Username/Password Authentication Failed.")
            return _LOGIN
        if failed:
            self._say(f"{self._time} ERROR {response.status}: {response.reason}.")
        return _SERVER if failed else 0

    def _narrate(self, request: Request, response: Response) -> None:
        url, shows_head = request.url, "server-response" in self._options
        if not self._terse:
            self._say(f"--{self._time}--  {url}")
            self._say(f"Connecting to {url.host} ({url.host})|{ADDRESS}|:{url.port}... connected.")
            status = "" if shows_head else f"{response.status} {response.reason}"
            self._say(f"HTTP request sent, awaiting response... {status}")
        if shows_head:
            self._log += [f"  {line}\n" for line in response.head]
        if response.location and not self._terse:
            self._say(f"Location: {response.location} [following]")

    def _say(self, line: str) -> None:
        if "quiet" not in self._options:
            self._log.append(line + "\n")

    @property
    def _time(self) -> str:
        return f"{self._clock.now:%Y-%m-%d %H:%M:%S}"
