"""The usual names of a queue's table, columns and statuses."""

from functools import lru_cache

from explore_micro.audits.queue.words import vocabulary
from explore_micro.io.tables import column_key

QUEUES = vocabulary("curiosity question queue backlog exploration inquiry wonder")

CLOSED = vocabulary(
    "explored done closed resolved complete completed answered finished investigated researched solved"
)
OPEN = vocabulary(
    """open opened reopened new pending todo to_do queued active in_progress doing started running exploring
    investigating waiting blocked deferred parked snoozed on_hold backlog ready unexplored unanswered
    unresolved claimed assigned null none wip working scheduled paused held stuck triage inbox proposed fresh
    unseen needs_info not_started incomplete"""
) | {"", *(f"{no}{word}" for no in ("un", "not_") for word in CLOSED)}
SET_ASIDE = vocabulary(
    """dropped dismissed abandoned cancelled canceled rejected skipped expired stale duplicate merged wontfix
    wont_fix discarded deleted ignored obsolete"""
)
TRUE = vocabulary("1 true t yes y x")
FALSE = vocabulary("0 false f no n")

FLAGS = CLOSED | {f"is_{word}" for word in CLOSED}
FINDINGS = vocabulary(
    "finding findings evidence result results answer outcome resolution conclusion learned insight"
)
_FORMS = vocabulary("text json md summary note notes detail details body final key what i we was the")
"""Beside such a word they still name a finding, where `count`, `code` or `expected` would not."""
REMARKS = vocabulary("note notes comment comments summary observation observations")
"""These may hold a finding, or anything else."""
QUOTES = vocabulary("quote quotes quotation excerpt snippet evidence_quote")
SOURCES = vocabulary("source sources source_file source_path source_url file path url urls log evidence_path")

_BOOKKEEPING = vocabulary(
    """id uuid hash by author user owner worker agent model assignee name tag label category kind type state
    statu error exception traceback url path file source command question query prompt title topic plan todo
    why context origin created updated at time date"""
)
"""Nouns, as `nouns` gives them, of columns that say who, when, where or what was asked."""

# For each role, the names from the most telling to the least. Two columns of one rank are ambiguous.
ROLES = {
    "id": ("id", "uuid uid qid key pk ref slug row_id item_id question_id curiosity_id number no"),
    "question": (
        "question question_text",
        "topic",
        "title subject query prompt curiosity inquiry",
        "text content body item task q",
        "description",
        "name summary",
    ),
    "status": ("status state", "stage phase", " ".join(sorted(FLAGS))),
    "created": (
        "created create creation ctime added opened asked inserted queued enqueued raised",
        "submitted logged noted noticed recorded discovered filed posted first_seen born",
        "",
    ),
    "closed": (" ".join(sorted(CLOSED)) + " close completion", "updated update modified mtime last_updated"),
    "closer": (" ".join(f"{word}_by" for word in sorted(CLOSED)),),
}
TIME_WORDS = vocabulary("at on ts time date datetime timestamp when ms epoch unix utc iso")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    return column_key(name)


@lru_cache(maxsize=4096)
def is_finding(name: str) -> bool:
    """`answer`, `findings_json` and `what_i_learned`."""
    words = set(key(name).split("_"))
    return bool(words & FINDINGS) and words <= FINDINGS | _FORMS


def may_hold_prose(name: str) -> bool:
    """Whether a column that has no usual name for a finding could hold one."""
    return not is_finding(name) and key(name) not in REMARKS and not nouns(name) & _BOOKKEEPING


def singular(word: str) -> str:
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


def nouns(name: str) -> set[str]:
    return {singular(word) for word in key(name).split("_")}


def without_time_words(name: str) -> str:
    """`created` for `date_created` and `createdAtMs`; empty for `timestamp`."""
    return "_".join(word for word in key(name).split("_") if word not in TIME_WORDS)
