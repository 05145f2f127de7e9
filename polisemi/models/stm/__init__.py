"""The structural topic model of Roberts, Stewart and Tingley, as in R's stm."""
