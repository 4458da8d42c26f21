"""The relevance vector machine and its solver."""
