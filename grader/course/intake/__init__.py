"""From what an instructor downloaded, and a roster, to each student's files."""
