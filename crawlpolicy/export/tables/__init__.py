"""Excel and Parquet feeds, whose columns and types follow from all of their items."""
