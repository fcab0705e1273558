"""An autograder for search assignments. The public interface is listed in docs/maintainers.md."""

__version__ = "0.10.0"
