import pytest
from django.db import connection
from django.db.models import F

from procedures.models import Procedure
from procedures.prepared import AnyOf, prepared
from tests import build

pytestmark = pytest.mark.django_db


@prepared
def titled(titles, manual_id):
    found = Procedure.objects.filter(AnyOf(F("title"), titles), manual=manual_id).exclude(system__contains="100%")
    return found.select_related("live").annotate(book=F("manual__title"))


def test_it_gives_what_the_queryset_would_and_reads_afresh_each_time():
    titles = ["Fan", 'It\'s {50%}, "$1"; --']
    first = build.procedure(titles[0])
    assert titled(titles, first.manual_id) == [first]
    second = build.procedure(titles[1])
    found = [(one, one.book, one.live.compiled, one.live.published_at) for one in titled(titles, first.manual_id)]
    assert found == [(one, "Cooling", one.live.compiled, one.live.published_at) for one in (first, second)]


@pytest.mark.parametrize("value", [10**30, -(10**30), "\0"])
def test_a_value_that_no_row_can_hold_finds_nothing(value):
    assert titled(["Fan"], value) == []


def test_postgres_stops_planning_it():
    for number in range(20):
        titled([str(number)], number)
    with connection.cursor() as cursor:
        cursor.execute("SELECT max(generic_plans) FROM pg_prepared_statements WHERE statement LIKE '%book%'")
        assert cursor.fetchone()[0] >= 15
