"""Five years of a three-shop chain, written straight into the tables: python -m tests.benchmarks.order_history ORDERS

Closing so many orders through the actions would take hours. The digests are generated beside the orders, and the
tallies are counted from them by the product. Prints a manager's cookie and the addresses of a few records, as JSON.
"""

import json
import sys
from contextlib import contextmanager

from portal import environment
from portal.commands import site

SHOPS, TECHNICIANS, VEHICLES, CODES = 3, 15, 20, 400
YEARS, VISITS_A_CAR, OPEN_ORDERS = 5, 5, 60
# After every so many orders, the next is the same car, back again. One in ten of those is still to be reviewed.
RETURNS_EVERY = 37

# Every car comes once a year, so its visits lie far apart in the table, as real ones do.
PLAN = f"""
    CREATE TEMPORARY TABLE plan AS SELECT *,
        CASE WHEN has_run AND random() < 0.7 THEN 'P' || lpad((1 + {CODES} * random() ^ 3)::int::text, 4, '0') END
            AS code,
        id %% {RETURNS_EVERY} = 0 AND id < %(orders)s - {OPEN_ORDERS} AS is_suspect,
        id %% {RETURNS_EVERY} = 0 AND id < %(orders)s - {OPEN_ORDERS} AND id %% 10 > 0 AS came_back,
        -- Most take about half an hour, and one in twenty waits overnight.
        (exp(2.2 + 0.8 * (random() + random() + random())) + (random() < 0.05)::int * (800 + 400 * random()))::int
            AS minutes
    FROM (
        SELECT id, 1 + (id - (id %% {RETURNS_EVERY} = 1)::int) %% %(cars)s AS car, 1 + id %% {SHOPS} AS shop,
            1 + id %% {SHOPS} + {SHOPS} * floor(random() * {TECHNICIANS // SHOPS})::int AS technician,
            current_date - ({365 * YEARS} * (%(orders)s - id)::bigint / %(orders)s)::int AS day,
            id > %(orders)s - {OPEN_ORDERS} AS is_open, random() < 0.7 AS has_parts,
            id %% {RETURNS_EVERY} < 2 OR random() < 0.35 AS has_run
        FROM generate_series(1, %(orders)s) AS id
    ) AS visits
"""
MARKS = """array_remove(ARRAY[
    'closed', 'code:' || code, CASE WHEN has_run THEN 'minutes:' || minutes END, CASE WHEN has_run THEN 'diagnosed' END,
    CASE WHEN has_parts AND NOT has_run THEN 'untested' END, CASE WHEN came_back THEN 'came-back' END
], NULL) || CASE WHEN has_run OR has_parts THEN ARRAY[
    'repair', 'parts', 'first-attempt', CASE WHEN came_back THEN 'failed-first-time' ELSE 'fixed-first-time' END
] END"""
MOVES = """(VALUES
    (1, 'answer', '1', '{"branch": 1}'), (2, 'answer', '3', '{"branch": 0}'),
    (3, 'conclude', '3', '{"outcome": "verified", "repaired": "Replace the fuse", "found_at": 1}')
) AS moves (place, kind, step, details)"""


def insert(cursor, model, source, **columns):
    """Each of `columns` is SQL. The others take their fields' defaults."""
    fields = [field for field in model._meta.concrete_fields if not field.generated and not field.primary_key]
    others = [field for field in fields if field.column not in columns and not field.has_db_default()]
    defaults = [field.get_db_prep_save(field.get_default(), cursor.db) for field in others]
    names = ", ".join(f'"{name}"' for name in [*columns, *(field.column for field in others)])
    values = ", ".join([*(str(sql).replace("%", "%%") for sql in columns.values()), *["%s"] * len(others)])
    cursor.execute(f"INSERT INTO {model._meta.db_table} ({names}) SELECT {values} FROM {source}", defaults)


@contextmanager
def without_indexes(cursor):
    """Building them afterwards is several times quicker. Unique ones stay."""
    cursor.execute(
        "SELECT indexname, indexdef FROM pg_indexes "
        "WHERE tablename ~ '^(shop|bay|reports)_' AND indexdef LIKE 'CREATE INDEX%'"
    )
    indexes = dict(cursor.fetchall())
    cursor.execute(f"DROP INDEX {', '.join(indexes)}")
    yield
    cursor.execute(f"SET LOCAL maintenance_work_mem = '200MB'; {';'.join(indexes.values())}")


def load_orders(cursor, cars):
    from portal.shop.models import Car, Customer, Line, WorkOrder

    each_car, key = f"generate_series(1, {cars}) AS n", "lpad(to_hex({}), 32, '0')::uuid"
    name = "initcap(translate(substr(md5(n::text), 1, 12), '0123456789', 'hiklmnorst'))"
    insert(cursor, Customer, each_car, name=name, phone="'555' || lpad(n::text, 7, '0')")
    insert(
        cursor,
        Car,
        each_car,
        owner_id="n",
        vehicle_id=f"1 + n % {VEHICLES}",
        distance_unit="'mi'",
        vin="'TESTVN' || lpad(n::text, 11, '0')",
        plate="upper(substr(md5('plate' || n), 1, 7))",
    )
    insert(
        cursor,
        WorkOrder,
        "plan ORDER BY id",
        key=key.format("id"),
        shop_id="shop",
        car_id="car",
        customer_id="car",
        technician_id="technician",
        opened_by_id="technician",
        opened_on="day",
        opened_at="day",
        odometer=f"10000 * (1 + (id - 1) / {cars})",
        distance_unit="'mi'",
        subtotal=100,
        status="CASE WHEN is_open THEN 'working' ELSE 'closed' END",
        concern="CASE WHEN has_run THEN 'The fan does not run' ELSE 'Yearly service' END",
        correction="CASE WHEN has_run THEN 'Replaced the fuse' ELSE 'Changed the oil' END",
        closed_on="CASE WHEN NOT is_open THEN day END",
        closed_at="CASE WHEN NOT is_open THEN day END",
    )
    kind = "CASE WHEN has_parts THEN 'part' ELSE 'labour' END"
    insert(cursor, Line, "plan", key=key.format("id"), order_id="id", kind=kind, description="'Sundries'", price=100)


def load_runs(cursor, revision):
    from portal.bay.models import Run, RunEvent, Scan

    key, vehicle = "lpad(to_hex(id), 32, '0')::uuid", f"1 + car % {VEHICLES}"
    started = {"id": "id", "key": key, "order_id": "id", "started_by_id": "technician", "started_at": "day"}
    insert(cursor, Run, "plan WHERE has_run", revision_id=revision.pk, vehicle_id=vehicle, **started)
    insert(
        cursor,
        RunEvent,
        f"plan, {MOVES} WHERE has_run",
        run_id="id",
        position="place",
        key="lpad(place::text, 32, '0')::uuid",
        kind="kind",
        revision_id=revision.pk,
        step="step",
        details="details::jsonb",
        user_id="technician",
    )
    scanned = {"key": key, "order_id": "id", "user_id": "technician", "confirmed_by_id": "technician", "original": "''"}
    insert(cursor, Scan, "plan WHERE code IS NOT NULL", phase="'before'", codes="jsonb_build_array(code)", **scanned)


def load_reports(cursor, cars, revision):
    from portal.reports.models import Comeback, Digest, Fix, Verdict
    from portal.reports.tallies import count_in

    orders, tree = cars * VISITS_A_CAR, f"'procedure:{revision.procedure_id}'"
    insert(
        cursor,
        Digest,
        "plan WHERE NOT is_open",
        order_id="id",
        shop_id="shop",
        technician_id="technician",
        closed_on="day",
        marks=MARKS,
        subjects=f"CASE WHEN has_run THEN jsonb_build_object({tree}, 'Fan does not run') ELSE '{{}}' END",
        was_declined="false",
    )
    count_in(range(1, orders + 1))
    pair = {"earlier_id": "id", "later_id": "id + 1"}
    insert(cursor, Verdict, "plan WHERE came_back", is_comeback="true", user_id=TECHNICIANS + 1, **pair)
    state = "CASE WHEN came_back THEN 'confirmed' ELSE 'suggested' END"
    insert(cursor, Comeback, "plan WHERE is_suspect", state=state, **pair)
    insert(
        cursor,
        Fix,
        "plan WHERE has_run AND NOT is_open",
        order_id="id",
        vehicle_id=f"1 + car % {VEHICLES}",
        subject=tree,
        step="'1'",
        subject_name="'Fan does not run'",
        repair="'Repair ' || id % 7",
        repair_key="'repair-' || id % 7",
    )


def load(orders):
    from django.db import connection, transaction

    from portal.shop.models import Car, WorkOrder
    from tests import build

    for number in range(SHOPS):
        build.shop(name=f"Shop {number + 1}")
    for number in range(TECHNICIANS):
        build.User.objects.create_user(f"technician{number + 1}", role="technician")
    manager, revision, cars = build.user("manager"), build.procedure().live, orders // VISITS_A_CAR
    build.manual().vehicles.add(*(build.vehicle(f"2010 Acme Model{number}") for number in range(1, VEHICLES)))
    with transaction.atomic(), connection.cursor() as cursor, without_indexes(cursor):
        # Checking each generated row's foreign keys would take longer than all the rest.
        cursor.execute("SET LOCAL session_replication_role = replica; SET LOCAL work_mem = '200MB'; SELECT setseed(0)")
        cursor.execute(PLAN, {"orders": orders, "cars": cars})
        load_orders(cursor, cars)
        load_runs(cursor, revision)
        load_reports(cursor, cars, revision)
        # The car that is timed must have the same history at every size.
        typical = f"count(*) = {VISITS_A_CAR} AND sum(has_run::int) = 2 AND NOT bool_or(is_suspect OR is_open)"
        cursor.execute(f"SELECT car FROM plan GROUP BY car HAVING {typical} ORDER BY car LIMIT 1")
        car = Car.objects.get(pk=cursor.fetchone()[0])
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    in_the_shop = WorkOrder.objects.filter(closed_at=None).exclude(runs=None).first()
    cookie = "; ".join(f"{name}={one.value}" for name, one in build.client_for(manager).cookies.items())
    return {
        "cookie": cookie,
        "car": car.get_absolute_url(),
        "plate": car.plate,
        "order": in_the_shop.get_absolute_url(),
    }


if __name__ == "__main__":
    environment.select(demo=False)
    with site.opened():
        print(json.dumps(load(int(sys.argv[1]))))
