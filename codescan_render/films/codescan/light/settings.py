"""The settings of the light that the screens cast, beside those of the page's own lights."""

from codescan_render.core.schema import Amount, Share
from codescan_render.geometry.look import Lights


class RoomLights(Lights):
    cast: bool = False
    """Whether the screens light the room and things cast shadows. The page has neither. The rest of this table gives
    the strength of each part."""
    screens: Amount = 1.0
    """The factor on the light that the screens throw on the floor, the props, each other and the figure."""
    reflection: Amount = 1.0
    """The factor on what the floor mirrors of the screens, the sets and the figure."""
    shadow: Share = 1.0
    """The depth of the shade and the shadows on the floor, from 0 to 1."""
    haze: Amount = 1.0
    """The factor on the glow of the fog around the screens."""
    glint: Amount = 1.0
    """The factor on the screens' light that the dust catches."""
    thin_lens: bool = True
    """Whether a frame with motion blur takes its defocus by moving its samples across the lens."""
