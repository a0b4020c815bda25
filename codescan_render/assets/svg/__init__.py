"""Draws an SVG as a browser draws it in an `<img>`, from its own bytes and the built-in fonts alone.

resvg does the drawing. It knows little CSS and silently ignores the rest, so it never sees the file itself:

1. `document` parses the file and finds its size.
2. `cascade` matches the rules of `stylesheet` to each element, and computes their values by the table in `properties`.
3. `flatten` writes the elements that are shown as plain SVG 1.1, with `attributes`, `text`, `masks` and `images`.
4. `layers` rearranges that where resvg would compose it wrongly.

Whatever would be shown and cannot be written so raises `SvgError`.
"""
