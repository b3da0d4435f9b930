"""Keeping the tallies equal to the digests."""

from collections.abc import Collection

from django.db import connection

from portal.reports.models import CODE

# No report splits codes by technician, and leaving that out keeps their rows few.
_COUNT = f"""
    WITH days AS (
        SELECT closed_on, shop_id, CASE WHEN NOT starts_with(mark, '{CODE}:') THEN technician_id END AS technician_id,
            mark, count(*) AS orders
        FROM reports_digest, unnest(marks) AS mark
        WHERE order_id = ANY(%s)
        GROUP BY 1, 2, 3, 4
    )
    INSERT INTO reports_tally (span, start, shop_id, technician_id, mark, value, orders)
    SELECT span, start, shop_id, technician_id,
        split_part(mark, ':', 1), substr(mark, strpos(mark || ':', ':') + 1), %s * sum(orders)
    FROM days, LATERAL (
        VALUES ('day', closed_on), ('month', date_trunc('month', closed_on::timestamp)::date)
    ) AS period (span, start)
    GROUP BY span, start, shop_id, technician_id, mark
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
        cursor.execute(_COUNT, [list(order_ids), sign])
