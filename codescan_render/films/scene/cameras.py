"""The cameras through which a scene is seen, on its stage: the model's own, the turntable's, and a cut's."""

import math
from typing import NamedTuple

import numpy as np

from codescan_render.assets.cameras_and_lamps import ModelCamera
from codescan_render.core.schema import Vec3
from codescan_render.films.scene.settings import Turntable
from codescan_render.films.scene.staging import Staged
from codescan_render.geometry import framing
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.transforms import Array, compose, transform, turn
from codescan_render.overlay.items import Rect
from codescan_render.protocol.editing import Viewpoint

STAGE_SIZE = 5.0
"""The longest side of a model on the stage, in the world units that the engine's shadows and lights are made for."""
FOV = 27.0
"""The field of view of the turntable and of a cut's camera, in degrees, across the frame's shorter side."""
ELEVATIONS = 12.0, 32.0
"""The degrees from which the turntable looks down on a tall model, and on a flat one."""
RAISED = 0.3
"""The share of the margin above the model that goes below it, to leave room for its shadow."""
FAR = 1e3
"""The furthest that a camera sees, in multiples of the stage's size beyond the stage."""
SET_BACK = 1e4
"""An orthographic camera is drawn as a lens from this many half heights away, which errs by a fraction of a pixel."""


class Stage(NamedTuple):
    """Where a model is drawn: over the origin and at a set size, so that 32 bits serve for any units and place."""

    foot: Vec3
    scale: float

    @classmethod
    def of(cls, model: Staged) -> "Stage":
        x, y, z = model.foot.tolist()
        return cls((x, y, z), STAGE_SIZE / float(np.ptp(model.box, axis=0).max()))

    @property
    def matrix(self) -> Array:
        return compose(np.multiply(self.foot, -self.scale), np.eye(3) * self.scale)

    def point(self, point: Vec3 | Array) -> Vec3:
        x, y, z = (np.subtract(point, self.foot) * self.scale).tolist()
        return x, y, z


class Shot(NamedTuple):
    """A camera on the stage."""

    camera: Camera
    focus: float
    """The depth that is sharp."""
    set_back: float = 0.0
    """How far the camera is behind where the model has it."""
    turn: float = 0.0
    """The radians by which the environment is turned to keep its place about a camera that goes round the model."""


def vertical_fov(aspect: float) -> float:
    return math.degrees(2 * math.atan(math.tan(math.radians(FOV) / 2) / min(aspect, 1) ** 0.5))


def _aimed(position: Vec3, look_at: Vec3, fov: float, roll: float, aspect: float) -> Camera:
    near, far = math.dist(position, look_at) / 100, math.hypot(*position) + FAR * STAGE_SIZE
    return Camera(position, 0, 0, 0, fov, aspect, near, far).moved(position, look_at, fov, roll)


def from_viewpoint(stage: Stage, view: Viewpoint, aspect: float) -> Shot:
    camera = _aimed(stage.point(view.position), stage.point(view.look_at), view.fov, view.roll, aspect)
    return Shot(camera, view.focus * stage.scale)


def from_model(stage: Stage, own: ModelCamera, matrix: Array, subject: Vec3, aspect: float) -> Shot:
    """Returns the view through a model's camera, whose node has that world matrix. It focuses on the `subject`."""
    _, up, back = (matrix[:3, :3] / np.linalg.norm(matrix[:3, :3], axis=0).clip(1e-30)).T
    set_back = SET_BACK * abs(own.half_height) * stage.scale
    position = stage.point(matrix[:3, 3] + back * set_back / stage.scale)
    fov = own.fov or math.degrees(2 * math.atan(1 / SET_BACK))
    x, y, z = np.subtract(position, back).tolist()
    level = _aimed(position, (x, y, z), fov, 0, aspect)
    right, level_up, _ = level.rotation().T
    focus = max(level.depth_of(subject), set_back + 1e-3)
    # A near plane that is far nearer than anything seen would only leave the depth buffer too coarse.
    near = set_back + max(own.near * stage.scale, (focus - set_back) / 2000)
    far = max(min(set_back + own.far * stage.scale, level.far), near * (1 + 1e-6))
    return Shot(level._replace(roll=math.atan2(-up @ right, up @ level_up), near=near, far=far), focus, set_back)


class TurntableCamera:
    """The camera and the light go round the model, which looks the same as the model turning on its ground."""

    def __init__(self, model: Staged, stage: Stage, settings: Turntable, aspect: float, area: Rect) -> None:
        """`area` is the part of the frame to frame the model in, in shares of it."""
        self._settings, points = settings, transform(stage.matrix, model.swept)
        width, height, depth = np.ptp(points, axis=0)
        flatness = 1 - min(height / max(2 * math.sqrt(width * depth), 1e-9), 1)
        above = float(np.interp(flatness, (0, 1), ELEVATIONS)) if settings.above is None else settings.above
        camera = Camera((0, 0, 0), 0, -math.radians(above), 0, vertical_fov(aspect), aspect, 0, 0)

        angles = np.radians(settings.start) + np.linspace(0, math.tau, 48 if settings.turns else 1, endpoint=False)
        outline = np.concatenate([points @ turn(angle) for angle in angles])
        low, high = np.reshape(area, (2, 2))
        half = (high - low) / 2
        middle = low + half * (1, 1 - RAISED * max(1 - settings.fill, 0))
        box = np.concatenate([middle - half * settings.fill, middle + half * settings.fill])
        centre = np.array((0, height / 2, 0))
        position = centre + camera.rotation()[:, 2] * framing.fitting_distance(outline - centre, camera, box)
        for _ in range(framing.ROUNDS):
            position = position + framing.centring_step(outline, camera._replace(position=tuple(position)), box)
        camera = camera._replace(position=tuple(position))
        self._focus = camera.depth_of(tuple(centre))
        self._camera = camera._replace(near=self._focus / 100, far=self._focus + FAR * STAGE_SIZE)

    def at(self, share: float) -> Shot:
        """Returns the view at a share of the way through the scene."""
        gone = -math.tau * (self._settings.turns * share % 1)
        yaw = math.radians(self._settings.start) + gone
        x, y, z = (turn(yaw) @ self._camera.position).tolist()
        return Shot(self._camera._replace(position=(x, y, z), yaw=yaw), self._focus, turn=yaw)
