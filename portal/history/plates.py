"""Telling apart the cars that share a plate's letters and digits."""

from portal.history.cells import folded, words_of
from portal.history.records import PastCar, PastCustomer
from portal.shop.match_keys import are_one_plate

Owned = tuple[PastCar, PastCustomer]
# More cars than this share only a stand-in, such as TRADE. Comparing every pair of them would take hours.
MOST_ON_A_PLATE = 20


def are_two_cars(one: Owned, other: Owned) -> bool:
    """A new owner alone is a sale, and other words alone may name one car. Both mean that the plate has moved."""
    (car, owner), (other_car, other_owner) = one, other
    if not are_one_plate(car.plate, other_car.plate):
        return True
    owners = {folded(owner.name), folded(other_owner.name)} - {""}
    words, other_words = set(words_of(car.description)), set(words_of(other_car.description))
    return len(owners) > 1 and not (words <= other_words or other_words <= words)
