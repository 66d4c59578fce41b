"""The worker, and the process that it runs each job in."""
