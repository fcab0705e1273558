"""Returning feedback pages through an LMS's bulk upload of files, with no API token."""
