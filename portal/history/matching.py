"""The cars and customers that a file names: those on file, or new ones that are not saved yet."""

from collections import defaultdict

from django.db.models import Q
from django.db.models.functions import Upper

from portal.history.cells import folded
from portal.history.plates import MOST_ON_A_PLATE, Owned, are_two_cars
from portal.history.records import PastCar, PastCustomer, PastOrder
from portal.shop.cars import cars_with_plates
from portal.shop.match_keys import phone_key, plate_key
from portal.shop.models import Car, Customer
from procedures.models import VehicleModel

UNKNOWN_CUSTOMER = "Unknown customer"


def _as_past(car: Car) -> Owned:
    owner = "" if car.owner.name == UNKNOWN_CUSTOMER else car.owner.name
    return PastCar(plate=car.plate, description=car.description or str(car.vehicle or "")), PastCustomer(owner)


class Register:
    """Give it the orders latest first: a new car goes to the customer on its latest order."""

    def __init__(self, orders: list[PastOrder]) -> None:
        self.new_cars: list[Car] = []
        self.new_customers: list[Customer] = []
        self._cars: dict[str, Car] = {}
        self._customers: dict[tuple[str, ...], Customer] = {}
        self._by_plate: dict[str, list[Car]] = defaultdict(list)
        self._by_name: dict[str, list[Car]] = defaultdict(list)
        self._namesakes: dict[str, list[Customer]] = defaultdict(list)
        self._library = {str(vehicle): vehicle for vehicle in VehicleModel.objects.all()}

        names = {order.customer.name or UNKNOWN_CUSTOMER for order in orders}
        customers = Customer.objects.alias(capitals=Upper("name")).order_by("pk")
        customers = customers.filter(Q(name__in=names) | Q(capitals__in={name.upper() for name in names}))
        for customer in customers:
            self._namesakes[folded(customer.name)].append(customer)
        sought = Q(vin__in={order.car.vin for order in orders} - {""})
        sought |= Q(pk__in=[car.pk for car in cars_with_plates({order.car.plate for order in orders})])
        if any(not order.car.vin and not order.car.plate for order in orders):
            sought |= Q(owner__in=customers)
        for car in Car.objects.filter(sought).select_related("owner", "vehicle").order_by("pk"):
            self._index(car)

    def _index(self, car: Car) -> None:
        if car.vin:
            self._cars[f"vin:{car.vin}"] = car
        if car.plate:
            self._by_plate[plate_key(car.plate)].append(car)
            self._by_plate[f"{plate_key(car.plate)}:{folded(car.owner.name)}"].append(car)
        self._by_name[f"{folded(car.owner.name)}:{folded(str(car))}"].append(car)

    def car_of(self, order: PastOrder, unit: str) -> Car:
        past = order.car
        name = self._name_of(past, order.customer)
        if name not in self._cars:
            self._cars[name] = self._alike(past, order.customer) or self._add_car(order, unit)
        return self._cars[name]

    @staticmethod
    def _name_of(past: PastCar, customer: PastCustomer) -> str:
        if past.source_id and not past.vin:
            return f"ours:{past.source_id}"
        if past.plate and not past.vin:
            return f"plate:{past.plate}:{folded(customer.name)}:{folded(past.description)}"
        return past.identity(customer)

    def _alike(self, past: PastCar, customer: PastCustomer) -> Car | None:
        """Only where one car fits. A wrong match mixes two histories, while a second record can be merged."""
        owner = folded(customer.name or UNKNOWN_CUSTOMER)
        if past.plate:
            cars = self._by_plate[plate_key(past.plate)]
            cars = cars if len(cars) <= MOST_ON_A_PLATE else self._by_plate[f"{plate_key(past.plate)}:{owner}"]
            cars = [car for car in cars if not are_two_cars(_as_past(car), (past, customer))]
            theirs = [car for car in cars if folded(car.owner.name) == owner]
            # Plates move from car to car, so one that comes with a new VIN is not enough.
            cars = [car for car in theirs if not car.vin] if past.vin else theirs or cars
        else:
            cars = [] if past.vin else self._by_name[f"{owner}:{folded(past.description or 'Unnamed car')}"]
        if len(cars) != 1:
            return None
        (found,) = cars
        if past.vin or past.source_id:
            # It is spoken for: another VIN, or another car of our export, is another car.
            by_plate = (self._by_plate[plate_key(past.plate) + of_owner] for of_owner in ("", f":{owner}"))
            for index in (*by_plate, self._by_name[f"{owner}:{folded(str(found))}"]):
                index[:] = [car for car in index if car is not found]
        return found

    def _add_car(self, order: PastOrder, unit: str) -> Car:
        past, vehicle = order.car, self._library.get(order.car.library_vehicle)
        car = Car(
            owner=self._customer(order.customer) if order.customer.name else self._add_customer(order.customer),
            vehicle=vehicle,
            description="" if past.description == str(vehicle or "Unnamed car") else past.description,
            vin=past.vin,
            plate=past.plate,
            distance_unit=order.unit or unit,
        )
        self.new_cars.append(car)
        if not past.source_id:
            self._index(car)
        return car

    def customer_of(self, order: PastOrder, car: Car) -> Customer:
        past, owner = order.customer, car.owner
        if not past.name:
            return owner
        is_owner = folded(past.name) == folded(owner.name) and not (past.source_id and car.pk is None)
        return owner if is_owner else self._customer(past)

    def _customer(self, past: PastCustomer) -> Customer:
        name = (folded(past.name) or past.name, phone_key(past.phone), past.source_id)
        if name not in self._customers:
            # As at the counter, a name alone is not enough to call two customers the same person.
            same = (
                one
                for one in self._namesakes[folded(past.name)]
                if (phone_key(past.phone) and phone_key(past.phone) == phone_key(one.phone))
                or (past.email and past.email.lower() == one.email.lower())
            )
            self._customers[name] = next(same, None) or self._add_customer(past)
        return self._customers[name]

    def _add_customer(self, past: PastCustomer) -> Customer:
        self.new_customers.append(Customer(name=past.name or UNKNOWN_CUSTOMER, phone=past.phone, email=past.email))
        return self.new_customers[-1]
