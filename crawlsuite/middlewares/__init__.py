"""How every spider fetches."""
