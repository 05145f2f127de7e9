helpers$as.data_frame <- as.data.frame
