"""R's serialization format, versions 2 and 3 ("R Internals", 1.8). It knows no polisemi object."""
