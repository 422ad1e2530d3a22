"""Answers benchmark queries with Polars and DuckDB: one JSON request a line in, its answer and query time out."""

import json
import sys
import time

import duckdb
import polars as pl

TOP = 10


def table(file):
    return pl.scan_csv(file, infer_schema=False)


def ranked(distinct, rows):
    return {"distinct": distinct, "top": [{"key": key or "", "count": count} for key, count in rows]}


def polars_tally(frame, key):
    counts = frame.group_by(key.alias("key")).len().collect(engine="streaming")
    best = counts.top_k(TOP, by=["len", "key"], reverse=[False, True])
    return ranked(counts.height, best.sort(["len", "key"], descending=[True, False]).rows())


def duckdb_tally(db, counts):
    rows = db.sql(f"select key, n, count(*) over () from ({counts}) where n > 0 order by n desc, key limit {TOP}").fetchall()
    return ranked(rows[0][2] if rows else 0, [row[:2] for row in rows])


def polars_select(file, columns, out):
    table(file).select(pl.nth([column - 1 for column in columns])).sink_csv(out)


def polars_reverse(file, out):
    frame = table(file)
    frame.select(frame.collect_schema().names()[::-1]).sink_csv(out)


def polars_count(file):
    return table(file).select(pl.len()).collect().item()


def polars_count_prefix(file, column, prefix):
    return table(file).select(pl.nth(column - 1).str.starts_with(prefix).sum()).collect(engine="streaming").item()


def polars_tally_csv(file, column):
    return polars_tally(table(file), pl.nth(column - 1))


def polars_tally_jsonl(file, field):
    first, *rest = field.split(".")
    kind, key = pl.String, pl.col(first)
    for step in reversed(rest):
        kind = pl.Struct({step: kind})
    for step in rest:
        key = key.struct.field(step)
    return polars_tally(pl.scan_ndjson(file, schema={first: kind}), key)


def duckdb_tally_csv(file, column):
    source = f"read_csv('{file}', header = true, all_varchar = true, delim = ',', quote = '\"', escape = '\"')"
    return duckdb_tally(duckdb.connect(), f"select #{column} as key, count(*) as n from {source} group by 1")


def duckdb_tally_jsonl(file, field):
    first, *rest = field.split(".")
    kind = "varchar"
    for step in reversed(rest):
        kind = f"struct({step} {kind})"
    source = f"read_ndjson('{file}', columns = {{'{first}': '{kind}'}})"
    return duckdb_tally(duckdb.connect(), f"select {field} as key, count(*) as n from {source} group by 1")


def duckdb_top_requests(file, shape):
    """Reads the log as a table split at spaces, which is several times faster than a regular expression."""
    names = ["host"] * (shape == "vhost") + ["client", "ident", "who", "day", "zone", "request", "status", "size"]
    names += ["referrer", "agent"] * (shape in ("combined", "vhost"))
    columns = {name: "varchar" for name in names}
    db = duckdb.connect()
    db.sql(f"""
        create table counts as
        select url, client, referrer, grouping(url, client, referrer) as kind,
            count(*) filter (status != '404') as hits, count(*) filter (status = '404') as missing,
            coalesce(sum(try_cast(size as bigint)) filter (status = '200'), 0) as bytes
        from (
            select split_part(request, ' ', 2) as url, client, status, size, {"referrer" if "referrer" in names else "'-' as referrer"}
            from read_csv('{file}', auto_detect = false, header = false, delim = ' ', quote = '"', escape = '\\', columns = {columns})
            where starts_with(request, 'GET ') and status in ('200', '304', '404')
        )
        group by grouping sets (url, client, referrer)""")
    tallies = {
        "hits": "url as key, hits as n from counts where kind = 3",
        "bytes": "url as key, bytes as n from counts where kind = 3",
        "not_found": "url as key, missing as n from counts where kind = 3",
        "clients": "client as key, hits as n from counts where kind = 5",
        "referrers": "referrer as key, hits as n from counts where kind = 6 and referrer != '-'",
    }
    return {name: duckdb_tally(db, f"select {query}") for name, query in tallies.items()}


def versions():
    return f"Polars {pl.__version__}, DuckDB {duckdb.__version__}"


for line in sys.stdin:
    request = json.loads(line)
    start = time.perf_counter()
    try:
        answer = globals()[request.pop("query")](**request)
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        answer = str(error)
    print(json.dumps({"seconds": time.perf_counter() - start, "answer": answer}), flush=True)
