"""What an experiment returns, how it is stored, and how two runs are compared."""
