"""A web shop's products: finding, reading, identifying and storing them."""
