from django.urls import path

from portal.reports import cars, search

urlpatterns = [
    path("search/", search.results, name="search"),
    path("cars/", cars.cars, name="cars"),
    path("cars/<int:car_id>/", cars.car, name="car"),
]
