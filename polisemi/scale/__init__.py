"""The same verbs on Dask, for a corpus in partitions. Modules import without Dask."""
