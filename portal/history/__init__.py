"""Past work orders, in from other systems' sheets and out to our own."""
