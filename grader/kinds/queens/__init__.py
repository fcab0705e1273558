"""N-Queens with fixed queens: finding one board, or counting them all."""
