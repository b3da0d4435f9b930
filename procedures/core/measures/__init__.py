"""Numbers, units, limits and torques, as manuals print them."""
