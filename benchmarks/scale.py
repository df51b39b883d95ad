"""The daily job on a large snapshot, on that snapshot with 1% added, and on one day's reviews.

    python benchmarks/scale.py DATA/illness/feed 1000000 --db scale.db

The snapshot repeats the feed (gzipped JSON Lines in the plain layout) under new ids. So it has a
real stream's lengths and share of illness, but meets fewer new words than one would.
"""

import argparse
import gzip
import random
import tempfile
from pathlib import Path
from typing import Any

import orjson
from timing import foodwatch

DAILY_REVIEWS = 5000


def write(path: Path, feed: list[dict[str, Any]], numbers: range) -> Path:
    with gzip.open(path, "wb", compresslevel=1) as file:
        for number in numbers:
            copy, place = divmod(number, len(feed))
            ids = {name: f"{feed[place][name]}-{copy}" for name in ("review_id", "business_id")}
            file.write(orjson.dumps(feed[place] | ids, option=orjson.OPT_APPEND_NEWLINE))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("feed", type=Path)
    parser.add_argument("reviews", type=int)
    parser.add_argument("--db", required=True, help="an empty database, which is kept")
    arguments = parser.parse_args()
    files = sorted(arguments.feed.glob("*.jsonl.gz"))
    feed = [orjson.loads(line) for file in files for line in gzip.open(file)]  # noqa: SIM115
    random.Random(0).shuffle(feed)  # so that any stretch of it is a fair sample
    first, grown = arguments.reviews, arguments.reviews * 101 // 100
    loads = {
        "first load": range(first),
        "snapshot with 1% new": range(grown),
        "one day's new reviews": range(grown, grown + DAILY_REVIEWS),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, numbers in loads.items():
            path = write(Path(folder, "reviews.jsonl.gz"), feed, numbers)
            cost = foodwatch("run", path, "--db", arguments.db)
            each = 1e6 * cost.seconds / len(numbers)
            print(f"== {name}, {len(numbers):,} rows: {cost}; {each:.0f} µs a row", flush=True)


if __name__ == "__main__":
    main()
