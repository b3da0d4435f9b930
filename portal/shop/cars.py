"""Adding, correcting and selling cars."""

from django.db import transaction

from portal.accounts.models import User
from portal.shop.changes import Difference, Edit, apply_edit
from portal.shop.models import Car, Change, Customer
from portal.shop.models.cars import bare
from procedures.locks import lock_until_commit
from procedures.refusals import Refused


class CarOnFile(Refused):
    def __init__(self, car: Car) -> None:
        super().__init__("car-on-file", f"That VIN is on file already, as {car.owner}'s {car}.")
        self.car = car


def lock_cars() -> None:
    """Whoever adds or merges cars or customers takes this first, so that no two make the same one."""
    lock_until_commit("change cars")


@transaction.atomic
def find_or_add_car(car: Car) -> Car:
    """`car` is unsaved, and so may its owner be. They are matched with those on file, or added."""
    lock_cars()
    name = car.owner.name
    known = _holder_of_vin(car)
    if known and (known.owner.name.casefold() != name.casefold() or _are_different_vehicles(known, car)):
        raise CarOnFile(known)
    if not known and car.plate:
        theirs = Car.objects.filter(owner__name__iexact=name, vehicle=car.vehicle, lookup__contains=bare(car.plate))
        if car.vehicle is None:
            theirs = theirs.filter(description__iexact=car.description)
        theirs = theirs.filter(vin="") if car.vin else theirs
        known = next((one for one in theirs.order_by("pk") if bare(one.plate) == bare(car.plate)), None)
    if known:
        _bring_up_to_date(known, car)
        return known
    car.owner = find_or_add_customer(car.owner)
    car.save()
    return car


@transaction.atomic
def find_or_add_customer(customer: Customer) -> Customer:
    if customer.pk:
        return customer
    lock_cars()
    # A name alone is not enough to call two customers the same person.
    namesakes = Customer.objects.filter(name__iexact=customer.name).order_by("pk") if bare(customer.phone) else []
    if regular := next((one for one in namesakes if bare(one.phone) == bare(customer.phone)), None):
        return regular
    customer.save()
    return customer


def _are_different_vehicles(one: Car, other: Car) -> bool:
    """Taking either on trust could open the wrong manual."""
    return bool(one.vehicle and other.vehicle and one.vehicle != other.vehicle)


def _bring_up_to_date(known: Car, typed: Car) -> None:
    known.vin, known.vehicle = known.vin or typed.vin, known.vehicle or typed.vehicle
    known.plate, known.owner.phone = typed.plate or known.plate, typed.owner.phone or known.owner.phone
    # The reading was typed in the unit that the form showed.
    known.distance_unit = typed.distance_unit
    known.owner.save(update_fields=["phone"])
    known.save(update_fields=["vin", "vehicle", "plate", "distance_unit"])


def _holder_of_vin(car: Car) -> Car | None:
    return Car.objects.filter(vin=car.vin).exclude(pk=car.pk).first() if car.vin else None


@transaction.atomic
def edit_car(car: Car, edit: Edit, user: User) -> Car:
    """An edit that names an `owner`, saved or not, is a sale: earlier orders keep their own customer."""
    lock_cars()
    car = Car.objects.select_for_update(no_key=True).get(pk=car.pk)
    if owner := edit.wanted.get("owner"):
        is_repeat = not owner.pk and (owner.name, owner.phone) == (car.owner.name, car.owner.phone)
        edit = Edit(edit.wanted | {"owner": car.owner if is_repeat else find_or_add_customer(owner)}, edit.seen)
    differences = apply_edit(car, edit)
    if other := _holder_of_vin(car):
        raise CarOnFile(other)
    log_car_changes(car, differences, user)
    car.save()
    return car


@transaction.atomic
def edit_customer(customer: Customer, edit: Edit) -> Customer:
    customer = Customer.objects.select_for_update(no_key=True).get(pk=customer.pk)
    apply_edit(customer, edit)
    customer.save()
    return customer


def log_car_changes(car: Car, differences: list[Difference], user: User) -> None:
    Change.objects.bulk_create(Change(car=car, **vars(one), user=user) for one in differences)
