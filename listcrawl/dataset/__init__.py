"""The Parquet dataset: its schema, its atomic writer and its readers. Importing this package does not load pyarrow."""
