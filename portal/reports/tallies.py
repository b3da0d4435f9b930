"""Keeping the tallies equal to the digests."""

from collections.abc import Collection

from django.db import connection

from portal.reports.models import CODE

# No figure splits codes by technician, and leaving that out keeps their rows few.
_COUNT = f"""
    INSERT INTO reports_tally (span, start, shop_id, technician_id, mark, value, orders)
    SELECT span, start, shop_id, CASE WHEN name <> '{CODE}' THEN technician_id END, name, value, %s * count(*)
    FROM reports_digest, unnest(marks) AS whole,
        split_part(whole, ':', 1) AS name, substr(whole, length(name) + 2) AS value,
        LATERAL (VALUES ('day', closed_on), ('month', date_trunc('month', closed_on::timestamp)::date))
            AS period (span, start)
    WHERE order_id = ANY(%s)
    GROUP BY 1, 2, 3, 4, 5, 6
    ON CONFLICT (span, mark, start, shop_id, technician_id, value)
    DO UPDATE SET orders = reports_tally.orders + excluded.orders
"""


def count_in(order_ids: Collection[int]) -> None:
    """After these orders' digests are saved."""
    _count(order_ids, 1)


def count_out(order_ids: Collection[int]) -> None:
    """Before these orders' digests are deleted."""
    _count(order_ids, -1)


def _count(order_ids: Collection[int], sign: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_COUNT, [sign, list(order_ids)])
