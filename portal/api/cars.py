"""Shops, customers and cars."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router
from ninja.pagination import paginate

from portal.api.car_schemas import CarOut, CarPatch, CustomerOut, CustomerPatch, NewCar, NewCustomer, ShopOut
from portal.api.paging import Paging
from portal.api.writing import user_who_may, valid
from portal.shop.cars import edit_car, find_or_add_car, find_or_add_customer
from portal.shop.finding import find_cars, find_customers
from portal.shop.forms.cars import CarForm, CustomerForm
from portal.shop.models import Car, Customer, Shop
from procedures.edits import Edit, save_edit
from procedures.models import VehicleModel

router = Router(tags=["shop"])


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
    return save_edit(customer, valid(CustomerForm(sent.fields_for(customer), customer)).edit())[0]


@router.get("/cars", response=list[CarOut])
@paginate(Paging)
def cars(request: HttpRequest, q: str = "", owner: int | None = None) -> QuerySet[Car]:
    return find_cars(q) if owner is None else find_cars(q).filter(owner__pk__exact=owner)


@router.post("/cars", response=CarOut, url_name="cars")
def add_car(request: HttpRequest, sent: NewCar) -> Car:
    """The owner's car with the same VIN or plate is given instead, unchanged."""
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
