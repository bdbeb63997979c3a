"""Masks keys, tokens and passwords in text that is about to be shown or sent."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from urllib.parse import quote

MASK = "[masked]"

_NAME = (
    r"(?:secret|passw(?:or)?d|passphrase|token|credentials?|(?:api|access|private|secret|account)[_ -]?key)"
)
_VALUE = r"""(?P<secret>(?<=")[^"\n]{4,500}?(?=\\?")|(?<=')[^'\n]{4,500}(?=')|[^\s"'\\,;&)}\]]{4,})"""
# Each names what to hide as `secret`. None scans far from where it starts, so time is linear.
_SECRETS = (
    r"(?s)(?P<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r".*?(?:-----END [A-Z ]{1,50}-----|\Z))",
    r"(?<![\w-])(?P<secret>(?:[sr]k[-_](?=[\w-]{0,60}\d)|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|xai-|AIza"
    r"|ya29\.|pypi-Ag|whsec_|tskey-|dop_v1_)[\w-]{16,}|(?:hf|npm|gsk|r8)_[A-Za-z0-9]{28,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    # As a server echoes a key, with the middle starred out.
    r"\b(?P<secret>(?:sk-|gsk_|xai-|hf_|AIza)[\w-]{0,40}(?:\*|\.\.\.)[\w*.-]{3,})",
    r"://[^\s/:@]{0,100}:(?P<secret>[^\s/]{1,200})@",
    r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})",
    r"(?i)authorization[\"']?[:=] ?[\"']?(?:[a-z]{1,10} )?(?P<secret>[\w.~+/=-]{8,})",
    r"(?i)\bbearer (?P<secret>[\w.~+/=-]{16,})",
    r"(?i)\bcookie: (?P<secret>[\w-]{1,60}=[^\n\"']{4,})",
    r"\bcurl [^\n|;]{0,200}?(?:-u|--user)[ =]?[\"']?[\w.@-]{1,100}:(?P<secret>[^\s\"']+)",
    r"(?i)[?&](?:key|sig|signature|x-amz-signature)=(?P<secret>[\w%.+/=-]{16,})",
    rf"(?i){_NAME}(?:\\?[\"'])?[ \t]{{0,4}}[:=][ \t]{{0,4}}(?:\\?[\"'])?{_VALUE}",
    rf"(?i){_NAME} is (?:[\"'`]|(?=\S{{0,50}}\d))(?P<secret>[^\s\"'`]{{3,200}}[^\s\"'`.,])",
    rf"(?:_KEY|_PASS|_PWD|AUTH)=[\"']?{_VALUE}",
    rf"(?i)--[\w-]{{0,20}}{_NAME} [\"']?(?!-){_VALUE}",
)
_SECRET_NAME = re.compile(
    r"[\w-]*(key|token|secret|passw(or)?d|passphrase|(?<![a-z])(pass|pat|auth)|credential)s?([_-][\w-]*)?",
    re.IGNORECASE,
)
_IN_A_URL = re.compile(r"://[^\s/:@]*:([^\s/@]+)@")
_UNLIKE_A_WORD = re.compile(r"\S{16,}|(?=.*\d)(?=.*[A-Za-z])\S{10,}")
_IS_A_KEY = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s()[\]]{6,}|[^\W_]{12,}")
_SHORTEST = 6
_NO_SECRET = re.compile(r"\$\{?[A-Z_]+\}?|\$\(.*|<.*>|\[masked\]?|None|null|[Tt]rue|[Ff]alse")
# `ms/token: 12.5` and `loss_per_token=2.31` are measurements.
_MEASUREMENT = re.compile(r"(?i)token\W{1,8}(?:\d+\.\d+[a-z%]{0,2}|\d{1,6})\.?")


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(pattern) for pattern in _SECRETS]


def _hide(match: re.Match[str]) -> str:
    if _NO_SECRET.fullmatch(match["secret"]) or _MEASUREMENT.fullmatch(match[0]):
        return match[0]
    start, end = (place - match.start() for place in match.span("secret"))
    return match[0][:start] + MASK + match[0][end:]


def hide(text: str, secrets: Iterable[str]) -> str:
    """Without just these secrets, as they are or as a URL or JSON spells them."""
    for secret in sorted(secrets, key=len, reverse=True):
        for spelling in (secret, quote(secret, safe=""), secret.replace("/", r"\/")):
            text = text.replace(spelling, MASK)
    return text


def masked(text: str, known: Iterable[str] = ()) -> str:
    """Also knows secrets by their vendor's prefix or the name beside them. Mask first, and shorten after."""
    text = hide(text, known)
    for pattern in _patterns():
        text = pattern.sub(_hide, text)
    return text


def secrets_in(text: str) -> set[str]:
    """Those that `masked` finds and that are unlike words, so that they can be hidden elsewhere too."""
    found = (match for pattern in _patterns() for match in pattern.finditer(text))
    return {one["secret"] for one in found if _hide(one) != one[0] and _IS_A_KEY.fullmatch(one["secret"])}


def secret_values(env: Mapping[str, str], argv: Sequence[str] = ()) -> list[str]:
    """The values of the variables and options whose names say that they hold a secret."""
    named = [*env.items(), *(word.partition("=")[::2] for word in argv)]
    named += [(option, value) for option, value in pairwise(argv) if option.startswith("-")]
    secrets = {value for name, value in named if _SECRET_NAME.fullmatch(name)}
    secrets.update(found for text in (*env.values(), *argv) for found in _IN_A_URL.findall(text))
    return [
        secret
        for secret in secrets
        if len(secret) >= _SHORTEST and not secret.isdigit() and not secret.startswith(("/", "-"))
    ]


class Masker:
    """Keeps the keys that a program was given out of what is stored of it."""

    def __init__(self, env: Mapping[str, str], argv: Sequence[str] = ()) -> None:
        self._secrets = secret_values(env, argv)
        self._keys = list(filter(_UNLIKE_A_WORD.fullmatch, self._secrets))

    def scored(self, text: str) -> str:
        """For commands and replies, where a password such as `postgres` may well be the answer."""
        return hide(text, self._keys)

    def shown(self, text: str) -> str:
        """For errors and names, where hiding too much costs no points."""
        return masked(text, self._secrets)
