"""The Yelp Open Dataset: reviews in one file, and their businesses in another."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from types import MappingProxyType

from foodwatch.ingest.columns import NoReviewsError, Record
from foodwatch.ingest.formats.table import Row
from foodwatch.ingest.layouts.layout import Layout, Matched, has_columns
from foodwatch.records import Rejection

_REVIEW_COLUMNS = ("review_id", "user_id", "business_id", "stars", "text", "date")
_BUSINESS_COLUMNS = ("business_id", "name", "city")


class YelpDataset(Layout):
    name = "yelp-open-dataset"
    site = "yelp"
    aliases = MappingProxyType(
        {
            "review_id": ["review_id"],
            "text": ["text"],
            "posted_at": ["date"],
            "rating": ["stars"],
            "reviewer_id": ["user_id"],
            "business_id": ["business_id"],
            "business_name": ["business.name"],
            "address": ["business.address"],
            "postal_code": ["business.postal_code"],
            "latitude": ["business.latitude"],
            "longitude": ["business.longitude"],
        }
    )

    @classmethod
    def recognises(cls, keys: Set[str]) -> bool:
        # With the business or a source joined on, it is a plain table.
        is_joined = bool(keys & {"name", "businessname", "restaurant", "address", "source"})
        return has_columns(keys, _REVIEW_COLUMNS) and not is_joined

    def records(self, rows: Iterator[Row | Rejection]) -> Iterator[Row | Rejection]:
        for row in rows:
            if not isinstance(row, Rejection):
                business_id = row[1].get("business_id")
                if isinstance(business_id, str):
                    row[1].update(self._businesses.get(business_id, ()))
            yield row

    def remarks(self, columns: Sequence[str], matched: Matched) -> Iterable[str]:
        if not self._businesses:
            yield "no business file lies beside it, so its restaurants have ids but no names."

    @cached_property
    def _businesses(self) -> dict[str, Record]:
        for table in self.related_tables():
            try:
                keys = table.first_keys or frozenset()
            except NoReviewsError:
                continue
            if has_columns(keys, _BUSINESS_COLUMNS) and "text" not in keys:
                records = (row[1] for row in table.rows() if not isinstance(row, Rejection))
                return {str(record.get("business_id")): _business(record) for record in records}
        return {}


class YelpDatasetSideTable(Layout):
    """Its businesses, users, tips, check-ins and photos. None of them are reviews."""

    name = YelpDataset.name
    site = YelpDataset.site
    aliases = MappingProxyType({})

    @classmethod
    def recognises(cls, keys: Set[str]) -> bool:
        is_business = has_columns(keys, (*_BUSINESS_COLUMNS, "categories")) and "text" not in keys
        return (
            is_business
            or keys == {"businessid", "date"}
            or has_columns(keys, ("user_id", "yelping_since"))
            or has_columns(keys, ("business_id", "text", "compliment_count"))
            or has_columns(keys, ("business_id", "photo_id"))
        )

    def records(self, rows: Iterator[Row | Rejection]) -> Iterator[Row | Rejection]:
        return iter(())


def _business(record: Record) -> Record:
    kept = ("name", "postal_code", "latitude", "longitude")
    address = [record.get(key) for key in ("address", "city", "state")]
    return {f"business.{key}": record.get(key) for key in kept} | {"business.address": address}
