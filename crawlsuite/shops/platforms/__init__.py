"""What is particular to one shop software, a file each."""
