from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from portal.accounts.models import Role, User
from portal.shop.models import Car, Customer, Shop, WorkOrder
from procedures.locks import lock_until_commit
from procedures.refusals import Refused


class CarOnFile(Refused):
    def __init__(self, car: Car) -> None:
        super().__init__("car-on-file", f"That VIN is on file already, as {car.owner}'s {car}.")
        self.car = car


@dataclass(frozen=True)
class Visit:
    """Why a car has come in. `key` comes from the form."""

    key: UUID
    shop: Shop
    odometer: int
    concern: str


def setup_token() -> str | None:
    """The secret in the first-start link. It lapses for good once there is a user."""
    return None if User.objects.exists() else salted_hmac("first start", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def set_up_site(shop: Shop, admin: User) -> None:
    lock_until_commit("change users")
    if User.objects.exists():
        raise Refused("already-set-up", "Baybook is set up already. Sign in.")
    admin.role = Role.ADMIN
    admin.save()
    shop.save()


@transaction.atomic
def open_order(car: Car, visit: Visit, user: User) -> WorkOrder:
    """`car` and its owner may be unsaved; they are then matched with those on file, or added."""
    # The second tap of a double tap waits here, and then finds the first one's order.
    lock_until_commit(f"open order {visit.key}")
    if repeated := WorkOrder.objects.filter(key=visit.key).first():
        return repeated
    car = car if car.pk else _find_or_add_car(car)
    return WorkOrder.objects.create(
        key=visit.key,
        shop=visit.shop,
        car=car,
        customer=car.owner,
        odometer=visit.odometer,
        distance_unit=car.distance_unit,
        concern=visit.concern,
        opened_by=user,
    )


def _find_or_add_car(car: Car) -> Car:
    lock_until_commit("change cars")
    name, phone = car.owner.name, car.owner.phone
    known = _holder_of_vin(car)
    if known and (known.owner.name.casefold() != name.casefold() or _are_different_vehicles(known, car)):
        raise CarOnFile(known)
    if not known and car.plate:
        same_plate = Car.objects.filter(plate=car.plate, owner__name__iexact=name, vehicle=car.vehicle)
        if car.vehicle is None:
            same_plate = same_plate.filter(description__iexact=car.description)
        known = (same_plate.filter(vin="") if car.vin else same_plate).first()
    if known:
        _bring_up_to_date(known, car)
        return known
    # A name alone is not enough to call two customers the same person.
    regular = Customer.objects.filter(name__iexact=name, phone=phone).first() if phone else None
    car.owner = regular or Customer.objects.create(name=name, phone=phone)
    car.save()
    return car


def _are_different_vehicles(one: Car, other: Car) -> bool:
    """Taking either on trust could open the wrong manual."""
    return bool(one.vehicle and other.vehicle and one.vehicle != other.vehicle)


def _bring_up_to_date(known: Car, typed: Car) -> None:
    known.vin, known.vehicle = known.vin or typed.vin, known.vehicle or typed.vehicle
    known.plate, known.owner.phone = typed.plate or known.plate, typed.owner.phone or known.owner.phone
    # The reading was typed in the unit that the form showed.
    known.distance_unit = typed.distance_unit
    known.owner.save()
    known.save()


def _holder_of_vin(car: Car) -> Car | None:
    return Car.objects.filter(vin=car.vin).exclude(pk=car.pk).first() if car.vin else None


@transaction.atomic
def correct_car(car: Car) -> None:
    lock_until_commit("change cars")
    if other := _holder_of_vin(car):
        raise CarOnFile(other)
    car.owner.save()
    car.save()


def lock_open_order(order: WorkOrder) -> WorkOrder:
    """Until the transaction ends, nobody can close the order."""
    order = WorkOrder.objects.select_for_update(no_key=True).get(pk=order.pk)
    if not order.is_open:
        raise Refused("order-closed", f"{order} is closed, so nothing more can be recorded on it.")
    return order


@transaction.atomic
def close_order(order: WorkOrder, correction: str, user: User) -> None:
    order = lock_open_order(order)
    order.correction, order.closed_by, order.closed_at = correction, user, timezone.now()
    order.closed_on = timezone.localdate(order.closed_at, order.shop.zone)
    order.save()
