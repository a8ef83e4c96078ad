"""`task.toml` as a `Task`: its splits, their items, the labels and the gold."""
