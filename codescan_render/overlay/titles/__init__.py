"""Titles, cards and captions, set in a film's fonts and colours, large enough to be read on a phone.

A film gives its `style` to the `titler`. For each title, `placement` finds a column, `layout` sets the copy in it,
`backing` puts a scrim or a plate behind that, and `motion` brings both in and takes them out.

Constant lengths are in the style's `unit`, so they suit any shape of frame.
"""
