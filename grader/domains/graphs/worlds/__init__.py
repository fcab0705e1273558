"""What the student's code is handed. The starters' modules are written from these."""
