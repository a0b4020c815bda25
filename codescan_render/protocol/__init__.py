"""What the engine asks of a film, and how it finds one. docs/architecture.md tells how to add one."""
