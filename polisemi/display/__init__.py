"""Values and tables as R's console or a notebook shows them."""
