# Writes small files, and records what R's readtext reads from them: Rscript make.R
library(readtext)

put <- function(path, text) {
    dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
    writeBin(charToRaw(text), path)
}
files <- list(
    "un/AFG_68_2013.txt" = "Peace first.\n\nThen trade.\n",
    "un/GBR_01_1946.txt" = "One line\r\nand another\r\n\r\n",
    "un/ZWE_46_1991.TXT" = "No end of line",
    "parties/left/2019.txt" = "Tax more.",
    "parties/right/2019.txt" = "Tax less.",
    "deep/a/one.txt" = "One.",
    "deep/b/two.txt" = "Two.",
    "dashes/1789-Washington.x.txt" = "Fellow citizens.",
    "dashes/1797-Adams.y.txt" = "When it was first perceived.",
    "bills.csv" = 'text,id,year,share,passed\n"Tax, and ""more""\ntax",b1,1990,0.5,TRUE\nWar,b2,NA,1e-3,FALSE\n',
    "more.csv" = "text,id,party\nAid,b3,Left\nOil,b4,Right\n",
    "one.csv" = "text,year\nOnly one.,1990\n",
    "debate.tsv" = "member\tspeech\tyear\nLee\tI rise.\t2001\nKim\tI object.\t2002\n",
    "rows.json" = '[{"body": "Tax.", "year": 1990}, {"body": "War.", "year": 1991}]',
    "lines.json" = '{"body": "Tax.", "year": 1990}\n{"body": "War.", "party": "Left"}\n',
    "single.json" = '{"body": "Tax.", "year": 1990}',
    "columns.json" = '{"body": ["Tax.", "War."], "year": [1990, 1991]}',
    "bills.xml" = '<bills><bill><text>Tax.</text><year>1990</year></bill>\n<bill><year>1991</year><text>War.</text></bill></bills>',
    "tei.xml" = '<TEI xmlns="urn:t"><head>No</head><body><p>We <hi>rise</hi>. </p><p who="Lee">Order!</p></body></TEI>'
)
calls <- list(
    list(file = "un"),
    list(file = "un/*.txt", docvarsfrom = "filenames"),
    list(file = "un/*", docvarsfrom = "filenames", docvarnames = c("country", "session", "year")),
    list(file = c("un/GBR_01_1946.txt", "un/AFG_68_2013.txt")),
    list(file = c("un/AFG_68_2013.txt", "absent.txt"), ignore_missing_files = TRUE),
    list(file = "parties/*"),
    list(file = "parties/*/*.txt", docvarsfrom = "filepaths", dvsep = "[/.]"),
    list(file = "deep"),
    list(file = "deep", docvarsfrom = "filepaths", dvsep = "/"),
    list(file = "dashes", docvarsfrom = "filenames", dvsep = "[[:punct:]]"),
    list(file = "bills.csv"),
    list(file = "bills.csv", text_field = "text", docid_field = "id"),
    list(file = c("more.csv", "bills.csv"), docid_field = "id"),
    list(file = c("one.csv", "more.csv")),
    list(file = "debate.tsv", text_field = 2),
    list(file = "debate.tsv", text_field = "speech"),
    list(file = "rows.json", text_field = "body"),
    list(file = "lines.json", text_field = "body"),
    list(file = "single.json", text_field = "body"),
    list(file = "columns.json", text_field = "body"),
    list(file = "bills.xml", text_field = "text"),
    list(file = "bills.xml", text_field = "/bills/bill[2]/text"),
    list(file = "tei.xml", text_field = "//d1:body/d1:p"),
    list(file = "tei.xml", text_field = "//@who")
)

target <- file.path(getwd(), "readtext.json")
setwd(tempdir())
for (path in names(files)) put(path, files[[path]])
cases <- lapply(calls, function(call) {
    list(call = call, answer = as.data.frame(do.call(readtext, c(call, verbosity = 0))))
})
record <- list(version = as.character(packageVersion("readtext")), files = files, cases = cases)
jsonlite::write_json(record, target, auto_unbox = TRUE, na = "null", digits = NA, pretty = TRUE)
