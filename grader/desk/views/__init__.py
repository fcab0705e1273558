"""The desk's addresses. Each module has `routes`, and a template for each page."""
