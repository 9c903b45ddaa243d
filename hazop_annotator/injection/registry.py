"""The effects. A new one is a function of a scene and an amount, and one line here."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hazop_annotator.errors import UserError

if TYPE_CHECKING:
    from hazop_annotator.injection.scene import Injected, Scene


class Effect(NamedTuple):
    hid: int
    name: str
    function: str  # named, not imported, since OpenCV would slow the window's start
    full: float  # the amount at strength 1
    unit: str
    needs_colour: bool = False
    moves: bool = False  # pixels leave their places, so the right view's truth no longer holds
    version: int = 1  # raise it when the pixels change, so that old scores are outdated

    def amount(self, strength: float) -> float:
        return float(f"{self.full * strength:.12g}")

    def describe(self, strength: float) -> str:
        return f"{self.amount(strength):,.4g} {self.unit}"

    def apply(self, scene: "Scene", strength: float, seed: int = 0) -> "Injected":
        if not 0 <= strength <= 1:
            raise UserError(f"A strength is from 0 to 1, not {strength}.")
        if self.needs_colour and not scene.is_colour:
            raise UserError(f"The effect “{self.name}” needs colour images, and these are grey.")
        if strength == 0:
            return scene.untouched()
        function = resolve_name(f"hazop_annotator.injection.{self.function}")
        return scene.changed(function(scene, self.amount(strength), scene.dice(seed, self.name)))


EFFECTS = (
    Effect(0, "darkness", "exposure:darkness", 16, "stops less light"),
    Effect(22, "fall-off", "lighting:fall_off", 100, "% of the light from beside the cameras"),
    Effect(76, "one-colour", "exposure:one_colour", 100, "% sodium light", True),
    Effect(125, "strong-light", "lighting:strong_light", 8, "stops more light"),
    Effect(142, "beam", "lighting:beam", 12, "stops less light outside the beam"),
    Effect(183, "fog", "weather:fog", 3, "optical depths at the median distance"),
    Effect(244, "snow", "weather:snow", 2000, "flakes per megapixel"),
    Effect(245, "pollen", "weather:pollen", 70_000, "particles per megapixel"),
    Effect(259, "half-snow", "weather:half_snow", 12_000, "flakes per megapixel"),
    Effect(271, "rain", "weather:rain", 8000, "streaks per megapixel"),
    Effect(444, "no-texture", "surfaces:no_texture", 100, "% of the surface"),
    Effect(449, "weak-texture", "surfaces:weak_texture", 5, "halvings of contrast"),
    Effect(457, "stripes", "surfaces:stripes", 100, "% opacity"),
    Effect(476, "black-surface", "surfaces:black", 14, "stops less reflectance"),
    Effect(651, "deep-shadow", "lighting:deep_shadow", 11, "stops less light"),
    Effect(671, "regular-shadows", "lighting:regular_shadows", 5, "stops less light"),
    Effect(673, "dappled-shadows", "lighting:dappled_shadows", 5, "stops less light"),
    Effect(790, "identical", "electronics:identical", 100, "% of the rows"),
    Effect(853, "misalignment", "geometry:misalignment", 3, "px between the rows", moves=True),
    Effect(876, "shake", "blur:shake", 40, "px of blur"),
    Effect(904, "driving-blur", "blur:driving", 15, "% of the median distance travelled"),
    Effect(916, "dirt", "glass:dirt_on_one", 40, "% of the lens"),
    Effect(918, "hood", "lens:hood", 45, "% of the way to the centre"),
    Effect(921, "crack", "glass:crack", 100, "% of the way to the corners"),
    Effect(922, "flare", "lens:veiling_flare", 100, "% stray light at its peak"),
    Effect(926, "dirt-on-both", "glass:dirt_on_both", 40, "% of each lens"),
    Effect(933, "rolling-shutter", "geometry:rolling_shutter", 30, "degrees of skew", moves=True),
    Effect(938, "drops", "glass:drops", 60, "drops on each lens"),
    Effect(955, "fringes", "lens:chromatic_aberration", 15, "px in the corners", True),
    Effect(983, "vignetting", "lens:vignetting", 10, "stops in the corners"),
    Effect(1016, "depth-of-field", "blur:depth_of_field", 12, "px of blur radius, at most"),
    Effect(1059, "aperture-ghosts", "lens:aperture_ghosts", 80, "% brightness"),
    Effect(1090, "aliasing", "geometry:aliasing", 5, "px skipped between samples"),
    Effect(1094, "defocus", "blur:one_out_of_focus", 8, "px of blur radius"),
    Effect(1105, "ghost-copies", "lens:ghost_copies", 50, "% of the light"),
    Effect(1120, "overexposure", "exposure:overexposure", 6, "stops"),
    Effect(1123, "underexposure", "exposure:underexposure", 8, "stops"),
    Effect(1132, "gain", "exposure:unequal", 3, "stops less in the right image"),
    Effect(1158, "low-resolution", "geometry:low_resolution", 10, "px added to a pixel's side"),
    Effect(1162, "wide-pixels", "geometry:wide_pixels", 125, "% wider than high"),
    Effect(1166, "fixed-noise", "electronics:fixed_noise", 15, "% of white (sigma)"),
    Effect(1204, "white-balance", "exposure:white_balance", 4, "stops from red to blue", True),
    Effect(1217, "noise", "electronics:noise", 15, "% of white (sigma)"),
    Effect(1232, "banding", "electronics:banding", 20, "% of white"),
    Effect(1253, "quantisation", "electronics:quantisation", 6, "of 8 bits lost"),
    Effect(1261, "negative", "electronics:negative", 100, "% of the rows"),
    Effect(1261, "swapped-channels", "electronics:swapped_channels", 100, "% of the rows", True),
    Effect(1265, "gamma", "exposure:gamma", 4, "added to the right image's gamma"),
)


def effects_for(hid: int) -> list[Effect]:
    """The effects that make the entry, the usual one first; none if it cannot be injected."""
    return [effect for effect in EFFECTS if effect.hid == hid]


def effect_for(hid: int, name: str | None = None) -> Effect:
    if not (effects := effects_for(hid)):
        known = ", ".join(f"{effect.hid} ({effect.name})" for effect in EFFECTS)
        raise UserError(f"HID {hid} cannot be injected. These can: {known}.")
    return choose_effect(effects, hid, name)


def choose_effect(effects: Sequence[Effect], hid: int, name: str | None) -> Effect:
    """Among those of one entry, the one of that name or else the first."""
    for effect in effects:
        if name is None or name.casefold() == effect.name:
            return effect
    names = ", ".join(effect.name for effect in effects)
    raise UserError(f"HID {hid} has no effect “{name}”. Choose one of: {names}.")


def inject(
    hid: int,
    left: np.ndarray,
    right: np.ndarray,
    truth: np.ndarray,
    strength: float,
    seed: int = 0,
    effect: str | None = None,
) -> "Injected":
    """The pair with that hazard. For many strengths of one pair, share a `Scene` among them."""
    from hazop_annotator.injection.scene import Scene

    return effect_for(hid, effect).apply(Scene(left, right, truth), strength, seed)
