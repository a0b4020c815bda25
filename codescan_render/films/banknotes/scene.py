"""The description of one frame: the notes in view, posed and in the order they are painted."""

import math
from typing import NamedTuple

from codescan_render.core.inputs import Asset
from codescan_render.core.maths import clamp, mix, phase, smooth
from codescan_render.core.units import Point, Size
from codescan_render.films.banknotes.grid import Cell, Tile
from codescan_render.films.banknotes.look import Light, Look
from codescan_render.films.banknotes.paper import Bend, NoteMotion, bend
from codescan_render.films.banknotes.settings import Settings
from codescan_render.films.banknotes.stage import Stage
from codescan_render.films.banknotes.view import TableView, base_zoom
from codescan_render.films.banknotes.visit import Moment


class Pose(NamedTuple):
    design: int
    half: Point
    centre: Point
    angle: float
    height: float
    buckle: Bend
    flex: Bend
    curl: Bend
    tone: float
    detail: float
    """The share of the screen's resolution that its picture keeps."""
    opacity: float = 1.0
    shadow: float = 1.0


class SetDesign(NamedTuple):
    """What the scene is built from, which is the same in every frame of a visit."""

    viewport: Size
    notes: tuple[Asset, ...]
    wood: Asset
    wood_width: float
    base_zoom: float
    swell: float

    @classmethod
    def of(cls, stage: Stage) -> "SetDesign":
        settings, notes = stage.settings, tuple(note.asset for note in stage.notes)
        zoom = base_zoom(settings.camera, stage.viewport)
        return cls(stage.viewport, notes, stage.wood.asset, settings.wood.width, zoom, settings.paper.swell)


class Scene(NamedTuple):
    design: SetDesign
    look: Look
    view: TableView
    wood_tone: float
    edge: float
    """Scales the distance from the centre, by which the blur and the vignette grow."""
    notes: tuple[Pose, ...]
    """From the bottom of the pile."""


def describe_scene(stage: Stage, design: SetDesign, look: Look, moment: Moment) -> Scene:
    settings, view, moving_notes = stage.settings, moment.view, moment.moving_notes
    reach = view.reach(stage.viewport)
    motions = {tile: moving_notes.motion(tile.cell) for tile in stage.grid.around(view.centre, reach)}
    veil = leading_flight(moment)[1]
    hover, focus, pile, lifted = settings.hover, settings.focus, [], []
    for tile in sorted(motions, key=lambda tile: tile.order):
        motion = motions[tile]
        pose = posed(tile, motion, moment.sway, veil, settings)
        if not _shows(pose, view.centre, reach, look.light, settings.paper.swell):
            continue
        risen = max(motion.lift, motion.held)
        paper, shadow = (smooth(phase(risen, *span)) for span in (hover.paper_rises, hover.shadow_rises))
        if shadow < 1:
            pile.append(pose._replace(opacity=float(paper < 1), shadow=1 - shadow))
        if paper:
            lifted.append((motion.held, pose._replace(opacity=paper, shadow=shadow)))
    pile += [pose for _, pose in sorted(lifted, key=lambda entry: entry[0])]
    return Scene(design, look, view, 1 - focus.dim * veil, 1 - focus.clearing * veil, tuple(pile))


def leading_flight(moment: Moment) -> tuple[Cell, float]:
    """The cell that the camera is furthest towards, and how far."""
    notes = moment.moving_notes
    flights = ((cell, clamp(notes.motion(cell).held)) for cell, motion in notes.before.items() if motion.held)
    return max(flights, key=lambda flight: flight[1], default=((0, 0), 0.0))


def posed(tile: Tile, motion: NoteMotion, sway: NoteMotion, veil: float, settings: Settings) -> Pose:
    """`veil` is the progress of any flight, which dims and blurs every note but its own."""
    paper, hover, focus = settings.paper, settings.hover, settings.focus
    held = clamp(motion.held)
    lift, behind, give = max(motion.lift, held), max(veil - held, 0), abs(tile.grain)
    lean = math.radians(paper.lean) * (motion.lean + give * sway.lean)
    angle = tile.tilt * (1 - hover.straighten * lift) * (1 - held) + lean
    skew = math.radians(paper.skew) * tile.grain
    flex_x, flex_y = (paper.flex * (motion.flex[axis] + give * sway.flex[axis]) for axis in (0, 1))
    steepness = mix(paper.buckle, mix(hover.follow, focus.follow, held), clamp(lift))
    buckle = steepness * motion.buckle[0], steepness * motion.buckle[1]
    return Pose(
        design=tile.design,
        half=tile.half,
        centre=(tile.centre[0] + motion.push[0] * (1 - held), tile.centre[1] + motion.push[1] * (1 - held)),
        angle=angle,
        height=hover.height * lift,
        buckle=bend(buckle, skew * (1 - lift) - angle, tile.half, paper.buckle_reach),
        flex=bend((flex_x, flex_y), skew - angle, tile.half, paper.flex_reach),
        curl=bend((mix(hover.curl, focus.curl, held) * lift, 0.0), skew, tile.half, 0.5),
        tone=mix(tile.tone, 1, clamp(lift)) * (1 - focus.dim * behind),
        detail=focus.defocus**-behind,
    )


def _shows(pose: Pose, centre: Point, reach: Point, light: Light, swell: float) -> bool:
    """Whether a note or its shadow may be in view."""
    tilt, (width, height) = abs(math.sin(pose.angle)), pose.half
    highest = light.rest_height + pose.height + sum(b.peak(pose.half) for b in (pose.buckle, pose.flex, pose.curl))
    cast = 1 / math.tan(math.radians(light.elevation)) + light.shadow_blur * (1 + tilt)
    spill = highest * max(cast, swell * math.hypot(width, height))
    spans = width + tilt * height + spill, height + tilt * width + spill
    return all(abs(pose.centre[axis] - centre[axis]) < reach[axis] + spans[axis] for axis in (0, 1))
