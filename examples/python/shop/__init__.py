"""A small shop, whose tests show the usual kinds of flakiness."""
