"""`opconform sweep`: unary ops on every value of a dtype."""
