"""Puts a comparison into words for a terminal, for a pull request and for a program."""

import json
import re
from collections.abc import Sequence

from codescan_render.review.compare.result import Comparison, FrameResult, listed
from codescan_render.review.compare.scores import MEANINGS, SCORES

COLUMNS = ("frame", "time", *SCORES, "verdict")
WORST = 10
"""The number of frames that a summary lists."""
SCALE = "Differences are in levels from 0 to 255, and a frame fails if any score is over its limit."


def headline(comparison: Comparison) -> str:
    total, failed, name = len(comparison.frames), len(comparison.failures), comparison.tolerance.name
    frames = f"{total} frame{'' if total == 1 else 's'}"
    if comparison.updated:
        return f"Updated: {changed_count(comparison)} of {frames} changed, and the goldens now match this render."
    if failed:
        return f"Different: {failed} of {frames} failed at the {name} tolerance."
    if comparison.differences:
        return f"Different, though {frames} passed at the {name} tolerance."
    if comparison.identical:
        return f"Identical: {frames} compared."
    return f"Alike: {frames} passed at the {name} tolerance."


def changed_count(comparison: Comparison) -> int:
    """Returns how many frames failed, or would have if they had not been accepted."""
    return sum(frame.accepted or not frame.passed for frame in comparison.frames)


def findings(comparison: Comparison) -> list[str]:
    """Returns the differences and the notes, which a report gives before any score."""
    return [*(difference.text for difference in comparison.differences), *comparison.notes]


def worst(comparison: Comparison, count: int = WORST) -> list[FrameResult]:
    """Returns the frames that are not identical, the worst first."""
    changed = (frame for frame in comparison.frames if frame.status != "same")
    return sorted(changed, key=lambda frame: frame.rank, reverse=True)[:count]


def table_row(frame: FrameResult) -> tuple[str, ...]:
    """Returns a frame's row, under `COLUMNS`."""
    values = [getattr(frame.scores, score) for score in SCORES] if frame.scores else [""] * len(SCORES)
    time = "" if frame.time is None else f"{float(frame.time):.3f} s"
    return frame.name, time, *(f"{v:.2f}" if isinstance(v, float) else str(v) for v in values), verdict_text(frame)


def verdict_text(frame: FrameResult) -> str:
    before, after = frame.sizes
    if frame.accepted:
        return "added" if not before else "rewritten" if after else "removed"
    return {
        "same": "identical",
        "close": "passes",
        "different": f"fails {', '.join(frame.over)}",
        "size": f"size {before} to {after}",
        "missing": f"missing {'after' if before else 'before'}",
    }[frame.status]


def score_legend(comparison: Comparison) -> list[tuple[str, str, str]]:
    """Returns each score's name, its limit in this comparison, and what it measures."""
    rows = []
    for score, meaning in MEANINGS.items():
        limit = getattr(comparison.tolerance, score)
        unit = " a megapixel" if score == "specks" else ""
        rows.append((score, "none" if limit is None else f"{limit:g}{unit}", meaning))
    return rows


def as_text(comparison: Comparison) -> str:
    lines = [*map(printable, findings(comparison)), headline(comparison)]
    if rows := [[printable(cell) for cell in table_row(frame)] for frame in worst(comparison)]:
        table: list[Sequence[str]] = [COLUMNS, *rows]
        widths = [max(len(cell) for cell in column) for column in zip(*table, strict=True)]
        lines.append("")
        for name, *numbers, verdict in table:
            lines.append("  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), verdict]))
        if rest := _unlisted(comparison):
            lines.append(f"And {len(rest)} more that failed: {printable(listed(rest))}.")
    return "\n".join(lines)


def as_markdown(comparison: Comparison) -> str:
    before, after = map(_literal, comparison.labels)
    lines = [f"### {headline(comparison)}", "", f"Before: {before}. After: {after}."]
    if comparison.advice:
        lines += ["", f"> {comparison.advice}"]
    if notes := findings(comparison):
        lines += ["", *(f"- {_literal(note)}" for note in notes)]
    if rows := [[_literal(cell).replace("|", "\\|") for cell in table_row(frame)] for frame in worst(comparison)]:
        rule = ["---", *["---:"] * (len(COLUMNS) - 2), "---"]
        lines += ["", *(f"| {' | '.join(row)} |" for row in (COLUMNS, rule, *rows))]
        if rest := _unlisted(comparison):
            lines += ["", f"And {len(rest)} more that failed."]
        lines += ["", f"> {SCALE}", ">"]
        lines += [f"> - `{score}` (limit: {limit}) is {meaning}." for score, limit, meaning in score_legend(comparison)]
    return "\n".join(lines) + "\n"


def as_json(comparison: Comparison) -> str:
    report = {
        "passed": comparison.passed,
        "summary": headline(comparison),
        "before": comparison.labels[0],
        "after": comparison.labels[1],
        "tolerance": {key: value for key, value in comparison.tolerance._asdict().items() if value is not None},
        "notes": comparison.notes,
        "differences": [difference._asdict() for difference in comparison.differences],
        "compared": len(comparison.frames),
        "failed": len(comparison.failures),
        "frames": list(map(_record, comparison.frames)),
    }
    return json.dumps(report, indent=2)


def printable(text: str) -> str:
    """Returns the text with its control characters, and the bytes of a name that is not UTF-8, spelled out."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def _record(frame: FrameResult) -> dict[str, object]:
    time = None if frame.time is None else float(frame.time)
    scores = frame.scores and {
        key: round(value, 4) if isinstance(value, float) else value for key, value in frame.scores._asdict().items()
    }
    verdict = {"status": frame.status, "passed": frame.passed, "over": frame.over}
    return {"name": frame.name, "time": time, **verdict, "scores": scores}


def _unlisted(comparison: Comparison) -> list[str]:
    """Returns the names of the failed frames that a summary's table has no room for, in the order compared."""
    rest = set(map(id, comparison.failures[WORST:]))
    return [frame.name for frame in comparison.frames if id(frame) in rest]


def _literal(text: str) -> str:
    """Escapes `text` for Markdown. Anything but plain words goes in a code span, which disables mentions and links."""
    text = printable(text)
    if re.fullmatch(r"([^\W_]([^\W_]|[ .,/-]|: )*)?", text) and not re.search(r"www\.|^\d+\. ", text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"
