"""The post passes that any film may use. Each reads the `Image` of the pass before it.

linear light ──► Bokeh or Defocus ──► linear light ──► ToneMap, with Grain ──► display values ──► FinalImage
                                           └──► Bloom ──┘
"""
