helpers$concat <- c
helpers$plus <- `+`
