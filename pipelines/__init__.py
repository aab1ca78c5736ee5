"""What happens to an item: validate, persist, match."""
