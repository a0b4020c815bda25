"""The page over the scene: `settings`, their `layout` for a viewport, the `state` of a visit, and `compose`."""
