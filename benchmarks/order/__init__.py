"""How many unwanted pages each order fetches on its way to the wanted ones."""
