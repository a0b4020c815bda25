"""Finds the changes, from `--set` or a batch's row, that would have no effect on the films being rendered."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from codescan_render.core.errors import BadInput
from codescan_render.script.cuts import Editing
from codescan_render.script.overrides import gives_whole
from codescan_render.script.reading import FITTING, LISTS, Script
from codescan_render.script.tables import SHAPES

UnusedChanges = Mapping[str, str | None]
"""Each changed key, with a message that says why it has no effect on a film, or with None if it has one."""


def unused_changes(script: Script, aspect: float, output: str | None, options: Collection[str]) -> UnusedChanges:
    """Checks each of a script's changes against one film. `options` names the command's options, such as "audio"."""
    cuts = script.output(output).cut

    def cause(keys: Sequence[str]) -> str | None:
        if keys[0] == "output" and keys[1:]:
            if keys[1] != output:
                return f'the output "{keys[1]}" is not being rendered. Give --output {keys[1]}'
            return cause(keys[2:]) if keys[2:] else None
        if keys[0] in SHAPES:
            if not SHAPES[keys[0]](aspect):
                return f'the picture is not {keys[0]}. To change it in any shape, drop "{keys[0]}."'
            return cause(keys[1:]) if keys[1:] else None
        if keys[0] in options:
            return f"--{'out' if keys[0] == 'file' else keys[0].replace('_', '-')} overrides it. Give only one of them"
        if keys[0] in (*Editing.field_names(), *FITTING) and "uncut" in options:
            return "--uncut leaves it out. Give only one of them"
        if keys[0] == "shot" and "take" in options and not cuts:
            return "--take is played in place of the beats. Give only one of them"
        if cuts and all(gives_whole(cut.set, keys) for cut in cuts):
            return f'each cut\'s own "set" overrides it. Change cut.1.set.{".".join(keys)} instead'
        return None

    found = {}
    for source, keys, refusal in script.changed:
        why = cause(keys)
        message = why and f"{source}, {'.'.join(keys)}: this would change nothing, since {why}."
        found[label(source, keys)] = refusal or message
    return found


def label(source: str, keys: Sequence[str]) -> str:
    """Returns the name under which a change is reported.

    A CSV column need affect only one row's film, so its cells share a name, unless it is for a cut or a title.
    """
    return ".".join([source, *keys] if keys[0] in LISTS else keys)


def require_used(films: Iterable[UnusedChanges]) -> None:
    """Raises BadInput for a key that has no effect on any film for which it is given."""
    unused: dict[str, str | None] = {}
    for film in films:
        unused |= {key: why and unused.get(key, why) for key, why in film.items()}
    if refusal := next(filter(None, unused.values()), None):
        raise BadInput(refusal)
