"""The studio's works and its team."""

from codescan_render.assets.footage import Footage
from codescan_render.core.schema import Share, Table
from codescan_render.overlay.settings import FileTable

WORK_CLIPS = ("magic", "hands", "chelik", "bridge", "cat")
"""The pack's clips for the works, in the carousel's order. The model's screens have textures of these names."""
NOISE_CLIPS = ("noise", "color noise")


class Work(Table):
    """One of the studio's works, which has a set in the carousel."""

    name: str
    """The work's title."""
    tags: tuple[str, ...] = ()
    """The labels shown with the title."""
    clip: Footage | None = None
    """The footage to play in place of the pack's clip for this place in the carousel."""


class Portrait(FileTable):
    """A picture that is cropped to cover its card."""

    centre: tuple[Share, Share] = (0.5, 0.5)
    """The point that the crop keeps nearest the middle, as shares of the upright picture from its top left."""


class TeamMember(Table):
    """One person of the team, who has a card in the ring."""

    name: str
    """The person's name."""
    tags: tuple[str, ...] = ()
    """The labels shown with the name."""
    portrait: Portrait | None = None
    """A picture to show in place of the pack's `team/N.png`, where N is this person's place from 1."""


def page_works() -> tuple[Work, ...]:
    return (
        Work(name="Stride", tags=("UX / UI", "Branding", "Web 3.0")),
        Work(name="Halcyon", tags=("Art direction", "Identity", "Motion")),
        Work(name="Kestrel", tags=("Product", "UX / UI", "Design system")),
        Work(name="Meridian", tags=("Branding", "Web", "3D")),
        Work(name="Marlow", tags=("Campaign", "Art direction", "Web")),
    )


def page_team() -> tuple[TeamMember, ...]:
    return tuple(
        TeamMember(name=name, tags=(role, craft, f"{years} years of experience"))
        for name, role, craft, years in (
            ("Alex Baron", "Art director", "Product designer", 9),
            ("Mara Ellis", "Creative lead", "3D generalist", 8),
            ("Signe Dahl", "Brand designer", "Type & systems", 6),
            ("Robin Vance", "Motion designer", "Art direction", 5),
            ("Nadia Weiss", "UX designer", "Research", 7),
            ("Clara Iversen", "Producer", "Strategy", 10),
            ("Jonas Vik", "Front-end engineer", "WebGL", 4),
            ("Theo Marchetti", "Copy & narrative", "Content design", 6),
        )
    )
