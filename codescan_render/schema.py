"""The base of everything read from a user's file (takes, scripts, settings), and its error messages."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import pydantic
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, model_validator

from codescan_render.errors import BadInput, suggest


class Table(BaseModel):
    """Frozen values that refuse an unknown key.

    A nested table with a default may be given in part: the keys left out keep that default's values.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        completed = {}
        for key, value in given.items():
            if key not in fields:
                raise ValueError(f'unknown field "{key}". {suggest(str(key), fields)}')
            make = fields[key].default_factory
            default = make() if make and isinstance(value, dict) else fields[key].default  # type: ignore[call-arg]
            completed[key] = _laid_over(default, value)
        return completed

    @classmethod
    def read(cls, data: Any, source: str, folder: Path = Path()) -> Self:
        """Checks `data`, which came from `source`. A `File` in it is relative to `folder`."""
        try:
            return cls.model_validate(data, context={"folder": folder})
        except pydantic.ValidationError as invalid:
            raise BadInput(_describe(invalid.errors()[0], source)) from None


def _laid_over(default: Any, given: Any) -> Any:
    """`given`, completed from `default`. A table keyed by positions from 1 changes just those items of a list."""
    if not isinstance(given, dict):
        return given
    if isinstance(default, Table):
        return dict(default) | {key: _laid_over(getattr(default, key, None), value) for key, value in given.items()}
    if isinstance(default, tuple):
        places = {str(place): item for place, item in enumerate(default, 1)}
        if unknown := given.keys() - places.keys():
            raise ValueError(f'"{min(unknown)}" is not a place in this list, which runs from 1 to {len(default)}.')
        return [_laid_over(item, given.get(place, item)) for place, item in places.items()]
    return given


T = TypeVar("T", bound=Table)


def table(kind: type[T], **values: Any) -> T:
    """The default for a nested table, built on first use so that importing settings stays cheap."""
    return Field(default_factory=lambda: kind(**values))


def _describe(error: Mapping[str, Any], source: str) -> str:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error["loc"]).lstrip(".")
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        cause = "this is required."
    elif error["type"] == "model_type":
        cause = f"should be a table of named fields, not {error['input']!r:.60}."
    else:
        cause = f"{error['msg'].removeprefix('Input ')}, not {error['input']!r:.60}."
    return f"{source}, {place}: {cause}" if place else f"{source}: {cause}"


def read_text(path: Path, limit: int) -> str:
    """A user's text file, of at most `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise BadInput(f"{path}: larger than the limit of {limit >> 20} MB.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not UTF-8 text. Save it as UTF-8.") from None


def _colour(text: str) -> str:
    if not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", text):
        raise ValueError(f'"{text}" is not a colour. Write one as "#dbfffe".')
    return text.lower() if len(text) == 7 else "#" + "".join(digit * 2 for digit in text[1:].lower())


def _beside_source(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context["folder"] if info.context else Path()
    return (folder / path.expanduser()).absolute()


def _span(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] == ends[1]:
        raise ValueError("the two ends must differ.")
    return ends


Colour = Annotated[str, AfterValidator(_colour)]
"""sRGB, normalised to `#rrggbb`."""
File = Annotated[Path, AfterValidator(_beside_source)]
Positive = Annotated[float, Field(gt=0)]
Amount = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Span = Annotated[tuple[float, float], AfterValidator(_span)]
"""The two ends of a ramp, in either direction."""
Vec3 = tuple[float, float, float]
