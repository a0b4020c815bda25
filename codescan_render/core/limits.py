"""The largest inputs we accept. docs/commands.md and docs/models.md list them for users."""

MIN_SIDE, MAX_SIDE = 64, 8192
"""The bounds on each side of a picture, in pixels, or of a viewport, in CSS px."""
MAX_SCALE = 12
"""The most pixels that one CSS px may span."""
MAX_FPS = 240
MAX_SECONDS = 3600
MAX_TAKE_BYTES = 64 << 20
MAX_SCRIPT_BYTES = 1 << 20
MAX_MODEL_BYTES = 1 << 30
MAX_TRIANGLES = 5_000_000
"""The most triangles in one model, counting every instance."""
MAX_MORPH_OFFSETS = 50_000_000
"""The most that a mesh's vertices times its morph targets may come to."""
MAX_NODES = 200_000
MAX_POINTS = 250_000
"""The most points of a cloud that are drawn. A larger cloud is thinned."""
MAX_MAPS = 13
"""The most maps in one material, which leaves the shader three of OpenGL's 16 texture units."""
MAX_MAP_PLACEMENTS = 5
"""The most different pairs of a UV set and a texture transform in one material."""
MAX_TEXTURE_SIDE = 16384
"""The longest side of a model's texture, a picture or a clip, in pixels."""
MAX_PAGE_HEIGHT = 65535
"""The height that a picture outside a model may have, such as a screenshot of a whole page."""
MAX_ENVIRONMENT_BYTES = 2000 << 20
MAX_CUTS = 500
"""The most cuts in a film, with every `each` written out, and the most titles."""
MAX_KEYS = 64
"""The most keys that one value of a camera or an animation may have."""
MAX_CAPTIONS = 5000
MAX_CAPTIONS_AT_ONCE = 16
MAX_ROWS = 1000
"""The most rows in a batch."""
MAX_ROWS_BYTES = 4 << 20
