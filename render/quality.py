"""What each level of quality spends."""

from typing import NamedTuple


class Quality(NamedTuple):
    samples: int  # to a pixel: 1 or 4
    anisotropy: float
    detail_range: float  # m within which figures and furniture have their finer shapes
    smoke_step: float  # m between samples of the smoke beside the eye; they spread out with distance
    fine_noise: bool  # in smoke and flames
    fine_light: bool = True  # gloss, and the shadows of fittings


QUALITIES = {
    "low": Quality(samples=1, anisotropy=1.0, detail_range=5.0, smoke_step=0.45, fine_noise=False, fine_light=False),
    "high": Quality(samples=4, anisotropy=8.0, detail_range=16.0, smoke_step=0.2, fine_noise=True),
}
QUALITIES["medium"] = QUALITIES["high"]._replace(anisotropy=4.0, detail_range=9.0, smoke_step=0.33, fine_noise=False)

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "basic render")
_INTEGRATED = ("intel", "radeon graphics", "radeon(tm) graphics", "vega 8", "adreno")


def is_software(renderer: str) -> bool:
    """Whether a graphics driver, by its GL_RENDERER, draws with no graphics card."""
    return any(name in renderer.lower() for name in _SOFTWARE_RENDERERS)


def quality_for(renderer: str) -> str:
    """The level that suits a graphics driver, by its GL_RENDERER."""
    if is_software(renderer):
        return "low"
    return "medium" if any(name in renderer.lower() for name in _INTEGRATED) else "high"
