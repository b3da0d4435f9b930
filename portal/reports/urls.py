from django.urls import path

from portal.reports import cars

urlpatterns = [
    path("cars/", cars.cars, name="cars"),
    path("cars/<int:car_id>/", cars.car, name="car"),
]
