"""Turns everyday PostgreSQL into what SQLite takes."""

import re
from datetime import UTC, datetime

from explore_micro.box.services.sql.engine import TOKENS

_LONGEST = 10_000
"""Characters of code, less its texts. A longer statement goes to SQLite as it is."""
_TEXT = r"\0\d+\0"
_TERM = rf"(?:(?:\b\w+)?\((?:[^()]|\([^()]*\))*\)|{_TEXT}|\b[\w.]+)"
_NUMBERS = {"int": "integer", "integer": "integer", "bigint": "integer", "numeric": "real", "float": "real"}
_TABLES = "FROM main.sqlite_master AS m WHERE m.type = 'table' AND m.name NOT LIKE 'sqlite_%'"
_CATALOG = {
    "information_schema.tables": "SELECT 'public' AS table_schema, m.name AS table_name, "
    f"'BASE TABLE' AS table_type {_TABLES}",
    "information_schema.columns": "SELECT 'public' AS table_schema, m.name AS table_name, "
    "c.name AS column_name, c.cid + 1 AS ordinal_position, lower(c.type) AS data_type, "
    "c.dflt_value AS column_default, iif(c.[notnull] OR c.pk, 'NO', 'YES') AS is_nullable "
    + _TABLES.replace(" WHERE", ", pragma_table_info(m.name) AS c WHERE"),
    "pg_tables": f"SELECT 'public' AS schemaname, name AS tablename, current_user() AS tableowner {_TABLES}",
    "pg_stat_user_tables": "SELECT 'public' AS schemaname, name AS relname, name AS relid, "
    f"row_count(name) AS n_live_tup, 0 AS n_dead_tup {_TABLES}",
    "pg_database": "SELECT value AS datname, 0 AS datistemplate FROM json_each(database_names())",
    "pg_stat_activity": "SELECT 1 AS pid, current_database() AS datname, current_user() AS usename, "
    "'psql' AS application_name, NULL AS client_addr, 'active' AS state, NULL AS wait_event_type, "
    "CURRENT_TIMESTAMP AS query_start, CURRENT_TIMESTAMP AS xact_start, 'select' AS query",
    "pg_indexes": "SELECT 'public' AS schemaname, tbl_name AS tablename, name AS indexname, sql AS indexdef "
    "FROM main.sqlite_master WHERE type = 'index'",
}
_REWRITES = {
    r"\b(public|pg_catalog)\.": "",
    r"\bilike\b": "LIKE",
    r"\bnow\(\)": "CURRENT_TIMESTAMP",
    r"\b(current_user|session_user|current_schema)\b(?!\()": r"\1()",
    r"\bstring_agg\(": "group_concat(",
    r"\bgreatest\(": "max(",
    r"\bleast\(": "min(",
    r"\bleft\(": "left_part(",
    r"\b(big)?serial\b(?=\s+primary)": "integer",
    r"\s(for update|concurrently)\b|(?<!delete)(?<!update)\s(cascade|restrict)\s*(?=;|$)": "",
    r"^(start transaction|begin)\b.*": "BEGIN",
    r"^set session_replication_role.*replica.*": "PRAGMA foreign_keys = OFF",
    r"^(set|reset|lock|analyze|comment)\b.*": "",
    r"^show (server_)?version$": "SELECT version()",
    r"\bextract\((\w+) from ": r"date_part('\1', ",
    r"^create (temp\w* )?table (\w+) \(like (\w+)[^)]*\)": r"CREATE \1TABLE \2 AS SELECT * FROM \3 WHERE 0",
    r"^abort\b": "ROLLBACK",
    r"^table\s": "SELECT * FROM ",
    r"^explain\s+(?!analy[sz]e|\()": "EXPLAIN QUERY PLAN ",
    r"^explain\s+(analy[sz]e|\([^)]*analy[sz]e[^)]*\))": "",
    r"^explain\s+\([^)]*\)": "EXPLAIN QUERY PLAN",
    r"(?<=add column )if not exists\b|(?<=drop column )if exists\b|(?<=delete from )only\b": "",
    r"^(delete\s+from|update)\s+(\w+)\s+(?!(?:where|set|as|using|returning)\b)(\w+)": r"\1 \2 AS \3",
    r"^(delete from \w+(?: as \w+)?) using (.*?) where (.*?)( returning .*)?$": (
        r"\1 WHERE EXISTS (SELECT 1 FROM \2 WHERE \3)\4"
    ),
    r"=\s*any\s*\(\s*array\s*\[([^]]*)\]\s*\)": r"IN (\1)",
}


def translated(statement: str, own_tables: set[str]) -> list[str]:
    """One statement may take several. `own_tables` are the case's, which stand in for the catalog's."""
    pieces = TOKENS.split(statement)
    kept = pieces[1::2]
    pieces[1::2] = [" " if text[0] in "-/" else f"\0{index}\0" for index, text in enumerate(kept)]
    code = " ".join("".join(pieces).split()).rstrip("; ")
    if len(code) > _LONGEST:
        return [statement]
    for pattern, replacement in _REWRITES.items():
        code = re.sub(pattern, replacement, code, flags=re.IGNORECASE)
    if "::" in code:
        code = re.sub(rf"({_TERM})::(\w+)(\([\d, ]*\))?", _cast, code)
    if "interval" in code.lower():
        code = re.sub(
            rf"(?i)({_TERM}) ?([+-]) ?interval ?({_TEXT})",
            r"datetime(\1, '\2' || in_sqlite_units(\3))",
            code,
        )
    code = re.sub(rf"(?i)\b(?:date|timestamp|timestamptz) ({_TEXT})", r"\1", code)
    for name, query in _CATALOG.items():
        if name not in own_tables:
            code = re.sub(rf"(?i)(?<=from |join ){re.escape(name)}\b", f"({query})", code)
    if emptied := re.fullmatch(
        r"(?i)truncate (?:table )?(?:only )?(.*?)( (restart|continue) identity)?", code
    ):
        parts = [f"DELETE FROM {table}" for table in emptied[1].split(",")]
    elif dropped := re.fullmatch(r"(?i)(drop (?:table|view|index) (?:if exists )?)(.*)", code):
        parts = [dropped[1] + name for name in dropped[2].split(",")]
    else:
        parts = [code]
    return [re.sub(r"\0(\d+)\0", lambda index: kept[int(index[1])], part) for part in parts]


def _cast(cast: re.Match[str]) -> str:
    value, kind = cast[1], cast[2].lower()
    if kind == "date":
        return f"date({value})"
    return f"CAST({value} AS {_NUMBERS.get(kind, kind)})" if kind in (*_NUMBERS, "text") else value


def in_sqlite_units(interval: str) -> str:
    count, unit = re.findall(r"([\d.]+)\s*([a-z]+)", interval.lower())[0]
    if unit.startswith("w"):
        return f"{float(count) * 7} days"
    return f"{count} " + next(
        name
        for name in ("seconds", "minutes", "hours", "days", "months", "years")
        if name.startswith(unit[:2])
    )


def date_part(unit: str, moment: str | None) -> int | None:
    if moment is None:
        return None
    parsed = datetime.fromisoformat(moment).replace(tzinfo=UTC)
    return int(parsed.timestamp() if unit.lower() == "epoch" else getattr(parsed, unit.lower()))


def date_trunc(unit: str, moment: str | None) -> str | None:
    length = {"year": 4, "month": 7, "day": 10, "hour": 13, "minute": 16}[unit.lower()]
    start = (moment or "").replace("T", " ")[:length]
    return moment and start + "0000-01-01 00:00:00"[len(start) :]
