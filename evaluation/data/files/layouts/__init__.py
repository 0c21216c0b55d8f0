"""One module for each way to lay decisions out in a table. Each gives a row a decision, under standard names."""
