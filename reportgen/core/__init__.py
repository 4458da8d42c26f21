"""What every part needs: errors, files, tables, workers, the cache and array helpers."""
