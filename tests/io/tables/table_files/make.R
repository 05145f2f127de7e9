# Saves one table with R, haven and LibreOffice. Run it in this folder, with soffice on the path.
library(haven)
table <- data.frame(
  doc_id = c("007", "8", "9"),
  text = c('He said "no" twice', 'Tax,  war;\nand "peace"', "Köln, C:\\Bonn"),
  iso = c("NA", NA, "US"),
  share = c(1.5, NA, 1e5)
)
write.csv(table, "write.csv", row.names = FALSE)
write.csv2(table, "write2.csv")
write.table(table, "write_table.tsv", sep = "\t")
write.table(table, "write_table.csv", sep = ",", row.names = FALSE)
write.table(table, "write_table.txt")
saveRDS(table, "table.rds")

table$age <- labelled(c(34, 61, 99), c(Refused = 99))
table$scale <- labelled(c(0, 5, 10), c(Left = 0, Right = 10))
spss <- stata <- table
spss$income <- labelled_spss(c(20, 35, 99), c(Refused = 99), na_values = 99)
spss$party <- labelled_spss(c(2, 1, 9), c(Left = 1, Right = 2, Refused = 9), na_values = 9)
write_sav(spss, "haven.sav")
refused <- tagged_na("a")
stata$income <- labelled(c(20, 35, refused), c(Refused = refused))
stata$party <- labelled(c(2, 1, refused), c(Left = 1, Right = 2, Refused = refused))
stata$quarter <- structure(c(239, 240, NA), format.stata = "%tq")
stata$month <- structure(c(718, 720, NA), format.stata = "%tm")
stata$week <- structure(c(3119, 3121, NA), format.stata = "%tw")
stata$day <- structure(c(21945, 21946, NA), format.stata = "%tdDD/NN/CCYY")
write_dta(stata, "haven.dta")

# sheet.fods has merged cells, padded numbers, errors and a total.
for (kind in c("ods", "xlsx", "xls")) system2("soffice", c("--headless --convert-to", kind, "sheet.fods"))
