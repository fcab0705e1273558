"""Speed, as ratios within one run: `make benchmark`. The method is in docs/performance.md."""
