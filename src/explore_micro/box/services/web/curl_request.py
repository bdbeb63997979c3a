"""The request that curl's options describe."""

import re
from dataclasses import replace
from urllib.parse import quote_plus

from explore_micro.box.options import ParsedOptions
from explore_micro.box.services.web.messages import Headers, Request, TransferFailed, Url, merged
from explore_micro.box.services.web.network import basic_auth, typed_headers
from explore_micro.box.services.web.streams import Streams

VERSION = "7.88.1"
_DATA = ("data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json")
_FORM = ("form", "form-string")
_BOUNDARY = "------------------------d74496d66958873e"


class RequestDraft:
    """All of a request but its URL. Files and standard input are read once, here."""

    def __init__(self, options: ParsedOptions, streams: Streams) -> None:
        self._options = options
        self._streams = streams
        self._method, self._body, self._headers = self._content()
        self._queries = [self._encoded(value) for value in options.every("url-query")]
        if "get" in options and self._method == "POST":
            self._queries.append(self._body)
            self._method, self._body = "GET", ""
            self._headers = self._headers if "json" in options else {}
        if "head" in options:
            if self._method != "GET":
                raise TransferFailed(2, "You can only select one HTTP request method!")
            self._method = "HEAD"
        lines = [
            line
            for value in options.every("header")
            for line in (self._read(value[1:]).splitlines() if value.startswith("@") else [value])
        ]
        self._typed_headers = typed_headers(lines)

    def to(self, address: str) -> Request:
        url = Url.parse(address)
        if any(self._queries):
            query = "&".join(filter(None, [url.query, *self._queries]))
            url = replace(Url.parse(f"{replace(url, query='')}?{query}"), login=url.login)
        if (upload := self._options.get("upload-file", "")) not in ("", "-") and not url.file_name:
            url = replace(url, path=url.path + quote_plus(upload.rpartition("/")[2]))
        headers = merged(self._standing_headers(url) | self._headers, self._typed_headers)
        method = self._options.get("request", "") or self._method
        return Request(method, url, {name: value for name, value in headers.items() if value}, self._body)

    def _standing_headers(self, url: Url) -> Headers:
        options = self._options
        token = options.get("oauth2-bearer", "")
        return {
            **basic_auth(options.get("user", url.login)),
            **({"Authorization": f"Bearer {token}"} if token else {}),
            "User-Agent": options.get("user-agent", f"curl/{VERSION}"),
            "Accept": "*/*",
            "Accept-Encoding": "deflate, gzip, br, zstd" if "compressed" in options else "",
            "Referer": options.get("referer", ""),
            "Range": f"bytes={options['range']}" if "range" in options else "",
        }

    def _content(self) -> tuple[str, str, Headers]:
        """The method, the body and the headers that describe it."""
        given = self._options.given
        if "upload-file" in self._options:
            return "PUT", self._read(self._options.get("upload-file", "")), {}
        if fields := [self._form_field(name, value) for name, value in given if name in _FORM]:
            kind = f"multipart/form-data; boundary={_BOUNDARY}"
            return "POST", f"{''.join(fields)}--{_BOUNDARY}--\r\n", {"Content-Type": kind}
        if not (data := [(name, value) for name, value in given if name in _DATA]):
            return "GET", "", {}
        body = ""
        for name, value in data:
            body += ("&" if body and name != "json" else "") + self._datum(name, value)
        if "json" in self._options:
            return "POST", body, {"Content-Type": "application/json", "Accept": "application/json"}
        return "POST", body, {"Content-Type": "application/x-www-form-urlencoded"}

    def _datum(self, option: str, value: str) -> str:
        if option == "data-urlencode":
            return self._encoded(value)
        if option == "data-raw" or not value.startswith("@"):
            return value
        text = self._read(value[1:])
        return re.sub("[\r\n]", "", text) if option in ("data", "data-ascii") else text

    def _encoded(self, value: str) -> str:
        name, sign, content = value.partition("=" if "=" in value else "@")
        if not sign:
            return quote_plus(value)
        return (f"{name}=" if name else "") + quote_plus(self._read(content) if sign == "@" else content)

    def _form_field(self, option: str, value: str) -> str:
        name, equals, content = value.partition("=")
        if not equals:
            raise TransferFailed(2, "option -F: is badly used here")
        disposition = f'form-data; name="{name}"'
        if option == "form" and content.startswith(("@", "<")):
            path = content[1:].partition(";")[0]
            disposition += f'; filename="{path.rpartition("/")[2]}"' if content[0] == "@" else ""
            content = self._read(path)
        return f"--{_BOUNDARY}\r\nContent-Disposition: {disposition}\r\n\r\n{content}\r\n"

    def _read(self, name: str) -> str:
        try:
            return self._streams.read(name)
        except OSError:
            raise TransferFailed(26, f"Failed to open/read local data from file {name}") from None
