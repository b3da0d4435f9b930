"""Spread the demo's jobs over the past year, the same way at every start."""

import heapq
import uuid
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random

from django.utils import timezone

from portal.accounts.models import User
from portal.demo.visits import Job, Stay
from portal.reports.comebacks import record_verdict
from portal.reports.rollups import catch_up
from portal.shop import clock
from portal.shop.actions import Visit, open_order
from portal.shop.models import Car, Customer, Shop, WorkOrder
from procedures.models import VehicleModel

MILES_A_DAY = 30


@dataclass(order=True)
class Booking:
    day: int
    job: Job = field(compare=False)
    comeback: Job | None = field(compare=False, default=None)
    # The order that this visit comes back from, and what a manager says of that.
    after: WorkOrder | None = field(compare=False, default=None)
    is_confirmed: bool | None = field(compare=False, default=None)


class Year:
    def __init__(self, shops: list[Shop], technicians: list[User], manager: User) -> None:
        self.shops, self.technicians, self.manager = shops, technicians, manager
        self.random = Random(1)
        self.now = timezone.localtime(clock.now(), shops[0].zone)
        self.vehicles = VehicleModel.objects.in_bulk(field_name="slug")
        # Each car's reading today. Days are counted from today too, so they are negative.
        self.odometers: dict[Car, int] = {}

    def play(self, jobs: dict[str, Job], today: list[Job]) -> None:
        bookings = self._bookings(list(jobs.values()))
        while bookings:
            booking = heapq.heappop(bookings)
            order = self._finish(booking)
            if again := booking.comeback:
                day, verdict = booking.day + again["after_days"], again.get("is_confirmed")
                heapq.heappush(bookings, Booking(day, jobs[again["job"]], after=order, is_confirmed=verdict))
        for job in today:
            technician = self.technicians[0] if "procedure" in job else None
            self._arrive(job, self._new_car(job), self.shops[0], technician, self.now - timedelta(hours=2), 0).work()
        catch_up()

    def _bookings(self, jobs: list[Job]) -> list[Booking]:
        """Sorted. A car that comes back does so within the last few months, where the dashboard opens."""
        ordinary = [job for job in jobs for _ in range(job["times"] - ("comeback" in job))]
        self.random.shuffle(ordinary)
        # The first visit must bring a car, for the services to be done on.
        ordinary.insert(0, ordinary.pop(["vehicle" in job for job in ordinary].index(True)))
        days = (-364 + 363 * index // len(ordinary) + self.random.randrange(6) for index in range(len(ordinary)))
        bookings = [Booking(min(day, -1), job) for day, job in zip(days, ordinary, strict=True)]
        for turn, job in enumerate(job for job in jobs if "comeback" in job):
            bookings.append(Booking(-job["comeback"]["after_days"] - 3 - 35 * (turn * 3 % 4), job, job["comeback"]))
        return sorted(bookings)

    def _finish(self, booking: Booking) -> WorkOrder:
        job, earlier = booking.job, booking.after
        if earlier:
            car, shop = earlier.car, earlier.shop
        else:
            car = self._new_car(job) if "vehicle" in job else self.random.choice(list(self.odometers))
            shop = self.random.choice([self.shops[0], *self.shops])
        moment = self.now.replace(hour=self.random.randrange(8, 13)) + timedelta(days=booking.day)
        stay = self._arrive(job, car, shop, self.random.choice(self.technicians), moment, booking.day)
        stay.work()
        stay.close()
        if earlier and booking.is_confirmed is not None:
            with clock.set_to(stay.moment):
                record_verdict(earlier, stay.order, self.manager, is_comeback=booking.is_confirmed)
        return stay.order

    def _new_car(self, job: Job) -> Car:
        number = len(self.odometers) + 1
        owner = Customer(name=f"Sample customer {number}", phone=f"555 01{number + 10:02}")
        vehicle, features = self.vehicles[job["vehicle"]], job.get("car", {})
        return Car(owner=owner, vehicle=vehicle, plate=f"DEMO {100 + number}", distance_unit="mi", **features)

    def _arrive(self, job: Job, car: Car, shop: Shop, technician: User | None, moment: datetime, day: int) -> Stay:
        today = self.odometers[car] if car.pk else self.random.randrange(60_000, 180_000)
        visit = Visit(uuid.uuid4(), shop, today + MILES_A_DAY * day, job["concern"], technician)
        with clock.set_to(moment):
            order = open_order(car, visit, self.manager)
        self.odometers[order.car] = today
        pace = timedelta(minutes=self.random.uniform(3, 9) if day else 3)
        return Stay(order, job, technician or self.technicians[0], moment, pace)
