"""The 256 colours of a GIF. All its frames share them, or they would flicker."""

from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageColor

_EXACT = 96
"""How many colours are kept exactly. The others are spread over the blends at the edges of shapes."""


class Palette:
    def __init__(self, samples: Sequence[Image.Image], named: Iterable[str]) -> None:
        """Make a palette with the exact `named` colours and the samples' commonest, which fill the regions."""
        sample = Image.fromarray(np.vstack([np.asarray(each) for each in samples]))
        counted = sorted(sample.getcolors(sample.width * sample.height) or [], reverse=True)
        wanted = [*(ImageColor.getrgb(name)[:3] for name in named), *(colour for _, colour in counted[:_EXACT])]
        exact = np.array(list(dict.fromkeys(wanted))[:_EXACT])
        spread = sample.quantize(255 - _EXACT, Image.Quantize.MAXCOVERAGE).getpalette() or []
        self._colours = np.unique(np.vstack([exact, np.reshape(spread, (-1, 3))]), axis=0).astype(np.uint8)

    def indexed(self, picture: Image.Image) -> Image.Image:
        """Return the picture in this palette. Pillow's own lookup would confuse a pale fill with a nearby grey."""
        from scipy.spatial import KDTree

        pixels = np.asarray(picture.convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF
        used = np.array([colour for _, colour in picture.getcolors(pixels.size) or []])
        nearest = np.zeros(1 << 24, dtype=np.uint8)
        nearest[used @ (1, 1 << 8, 1 << 16)] = KDTree(self._colours).query(used)[1]
        indexed = Image.fromarray(nearest[pixels])
        indexed.putpalette(self._colours.tobytes())
        return indexed
