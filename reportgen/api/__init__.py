"""The jobs that users call. The commands and the experiment kinds call these too."""
