"""What people type about shops, cars, orders and their lines."""
