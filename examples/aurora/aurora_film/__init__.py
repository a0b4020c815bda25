"""Northern lights over a lake."""
