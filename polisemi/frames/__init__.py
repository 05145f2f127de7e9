"""Users' tables and columns: their labels, dates and conditions, from any library."""
