"""Banknotes: an endless table of paper money, to pan over, push about and fly down to."""
