"""Options, batches and a script, resolved to compositions."""
