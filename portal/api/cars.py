"""Shops, customers and cars."""

from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from portal.api.paging import Paging
from portal.api.writing import Patch, Sent, user_who_may, valid, version_of
from portal.shop.cars import edit_car, edit_customer, find_or_add_car, find_or_add_customer
from portal.shop.changes import Edit
from portal.shop.finding import find_cars, find_customers
from portal.shop.forms.cars import CarForm, CustomerForm
from portal.shop.models import Car, Customer, Shop
from portal.shop.vins import decode
from procedures.models import VehicleModel

router = Router(tags=["shop"])

_SLUG = r"^[\w-]+$"


class ShopOut(Schema):
    id: int
    name: str
    time_zone: str
    currency: str
    distance_unit: str


class NewCustomer(Sent):
    name: str
    phone: str = ""
    email: str = ""


class CustomerPatch(Patch):
    name: str = ""
    phone: str = ""
    email: str = ""


class CustomerOut(Schema):
    id: int
    url: str = Field(alias="get_absolute_url")
    version: str
    name: str
    phone: str
    email: str

    @staticmethod
    def resolve_version(customer: Customer) -> str:
        return version_of(customer, CustomerPatch.editable())


class CarFields(Sent):
    vehicle: str | None = Field(None, pattern=_SLUG, description="The slug of a vehicle in the library.")
    description: str = Field("", description="Year, make and model, for a car that the library lacks.")
    vin: str = ""
    plate: str = ""


class NewCar(CarFields):
    owner: int
    distance_unit: Literal["mi", "km"]


class CarPatch(Patch, CarFields):
    owner: int = Field(0, description="Another customer, when the car is sold.")
    distance_unit: Literal["mi", "km"] = "mi"


class CarOut(Schema):
    id: int
    url: str = Field(alias="get_absolute_url")
    version: str
    name: str
    owner: int = Field(alias="owner_id")
    vehicle: str | None
    description: str
    vin: str
    vin_warning: str
    plate: str
    distance_unit: str

    @staticmethod
    def resolve_version(car: Car) -> str:
        return version_of(car, CarPatch.editable())

    @staticmethod
    def resolve_name(car: Car) -> str:
        return str(car)

    @staticmethod
    def resolve_vehicle(car: Car) -> str | None:
        return car.vehicle.slug if car.vehicle else None

    @staticmethod
    def resolve_vin_warning(car: Car) -> str:
        return decode(car.vin).warning


@router.get("/shops", response=list[ShopOut])
@paginate(Paging)
def shops(request: HttpRequest) -> QuerySet[Shop]:
    return Shop.objects.all()


@router.get("/customers", response=list[CustomerOut])
@paginate(Paging)
def customers(request: HttpRequest, q: str = "") -> QuerySet[Customer]:
    return find_customers(q)


@router.post("/customers", response=CustomerOut, url_name="customers")
def add_customer(request: HttpRequest, sent: NewCustomer) -> Customer:
    """One on file with the same name and phone is given instead."""
    user_who_may(request, "orders.write")
    return find_or_add_customer(Customer(**valid(CustomerForm(sent.dict(), Customer())).edit().wanted))


@router.get("/customers/{int:customer_id}", response=CustomerOut)
def customer(request: HttpRequest, customer_id: int) -> Customer:
    return get_object_or_404(Customer, pk=customer_id)


@router.patch("/customers/{int:customer_id}", response=CustomerOut, url_name="customer")
def change_customer(request: HttpRequest, customer_id: int, sent: CustomerPatch) -> Customer:
    user_who_may(request, "orders.write")
    customer = get_object_or_404(Customer, pk=customer_id)
    return edit_customer(customer, valid(CustomerForm(sent.fields_for(customer), customer)).edit())


@router.get("/cars", response=list[CarOut])
@paginate(Paging)
def cars(request: HttpRequest, q: str = "", owner: int | None = None) -> QuerySet[Car]:
    return find_cars(q) if owner is None else find_cars(q).filter(owner__pk__exact=owner)


@router.post("/cars", response=CarOut, url_name="cars")
def add_car(request: HttpRequest, sent: NewCar) -> Car:
    """The owner's car with the same VIN or plate is given instead."""
    user_who_may(request, "orders.write")
    return find_or_add_car(_car_form(sent.dict(), Car()).new_car(get_object_or_404(Customer, pk=sent.owner)))


@router.get("/cars/{int:car_id}", response=CarOut)
def car(request: HttpRequest, car_id: int) -> Car:
    return get_object_or_404(Car, pk=car_id)


@router.patch("/cars/{int:car_id}", response=CarOut, url_name="car")
def change_car(request: HttpRequest, car_id: int, sent: CarPatch) -> Car:
    user, car = user_who_may(request, "orders.write"), get_object_or_404(Car, pk=car_id)
    fields = sent.fields_for(car)
    edit = _car_form(fields, car).edit()
    if "owner" in fields:
        edit = Edit(edit.wanted | {"owner": get_object_or_404(Customer, pk=sent.owner)}, edit.seen)
    return edit_car(car, edit, user)


def _car_form(fields: dict[str, Any], car: Car) -> CarForm:
    if fields.get("vehicle"):
        fields["vehicle"] = get_object_or_404(VehicleModel, slug=fields["vehicle"]).pk
    return valid(CarForm(fields, car))
