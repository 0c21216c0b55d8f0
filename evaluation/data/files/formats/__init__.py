"""One module for each kind of file. Each gives a table of cells, indexed by where each row came from."""
