"""Every category of object: its model, typical size, mass and colours."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from rollwalk.scenes import fittings, furniture, things
from rollwalk.scenes.materials import (
    BLACK,
    CHARCOAL,
    CREAM,
    GREY,
    LEAF,
    MUSTARD,
    NAVY,
    OAK,
    PINE,
    PLUM,
    RED,
    SAGE,
    SKY,
    STEEL,
    TEAL,
    TERRACOTTA,
    WALNUT,
    WHITE,
    Color,
)
from rollwalk.scenes.sketch import Sketch, Vector


@dataclass(frozen=True)
class Kind:
    """What a category is typically like: depth, width and height in metres, and mass in kg."""

    model: Callable[[Sketch], None]
    size: Vector
    mass: float
    colors: tuple[Color, ...]


_WOOD = (OAK, WALNUT, PINE)
_FABRIC = (TEAL, NAVY, TERRACOTTA, SAGE, PLUM)
_BRIGHT = (RED, NAVY, MUSTARD, TEAL)
_CHINA = (WHITE, SKY, TERRACOTTA, TEAL)
_METAL = (STEEL,)
_DARK = (CHARCOAL,)
_WHITE = (WHITE,)

_FURNITURE = {
    "arm_chair": Kind(furniture.sofa, (0.85, 0.9, 0.88), 25, _FABRIC),
    "bed": Kind(furniture.bed, (2.1, 1.4, 0.9), 60, _FABRIC),
    "cabinet": Kind(furniture.cupboard, (0.35, 1.0, 0.65), 25, _WHITE),
    "cart": Kind(furniture.cart, (0.5, 0.7, 1.2), 12, (GREY,)),
    "chair": Kind(furniture.chair, (0.5, 0.45, 0.88), 5, _WOOD),
    "coffee_table": Kind(furniture.table, (0.6, 1.1, 0.44), 14, _WOOD),
    "desk": Kind(furniture.table, (0.6, 1.2, 0.76), 25, _WOOD),
    "dining_table": Kind(furniture.table, (0.95, 1.5, 0.76), 35, _WOOD),
    "dog_bed": Kind(things.cushion, (0.8, 1.0, 0.18), 2, _FABRIC),
    "dresser": Kind(furniture.dresser, (0.5, 1.2, 0.95), 45, _WOOD),
    "footstool": Kind(furniture.stool, (0.3, 0.32, 0.42), 3, _FABRIC),
    "ottoman": Kind(furniture.stool, (0.5, 0.85, 0.42), 9, _FABRIC),
    "rug": Kind(fittings.rug, (1.6, 2.2, 0.004), 6, _FABRIC),
    "safe": Kind(furniture.cupboard, (0.45, 0.4, 0.4), 30, (GREY,)),
    "shelving_unit": Kind(furniture.shelves, (0.34, 0.9, 1.45), 30, _WOOD),
    "side_table": Kind(furniture.table, (0.4, 0.6, 0.62), 8, _WOOD),
    "sofa": Kind(furniture.sofa, (0.92, 2.1, 0.9), 55, _FABRIC),
    "stool": Kind(furniture.stool, (0.34, 0.38, 0.65), 4, _WOOD),
    "tv_stand": Kind(furniture.cupboard, (0.5, 1.2, 0.65), 28, _WOOD),
    "wardrobe": Kind(furniture.cupboard, (0.6, 1.5, 2.0), 80, _WOOD),
}

_FITTINGS = {
    "bathtub": Kind(fittings.bathtub, (0.75, 1.7, 0.55), 40, _WHITE),
    "clothes_dryer": Kind(fittings.washing_machine, (0.68, 0.68, 1.0), 40, _WHITE),
    "coffee_machine": Kind(fittings.microwave, (0.35, 0.3, 0.4), 4, (STEEL, RED)),
    "counter_top": Kind(fittings.counter, (0.61, 1.83, 0.94), 90, (SAGE, NAVY, OAK)),
    "faucet": Kind(fittings.faucet, (0.22, 0.1, 0.22), 1, _METAL),
    "fridge": Kind(fittings.fridge, (0.72, 0.9, 1.84), 80, (STEEL, WHITE)),
    "microwave": Kind(fittings.microwave, (0.36, 0.55, 0.33), 12, (STEEL, WHITE)),
    "shower": Kind(fittings.shower, (1.2, 1.2, 0.003), 10, (WHITE, SKY)),
    "shower_curtain": Kind(things.block, (0.33, 0.34, 1.65), 1, (SKY,)),
    "shower_head": Kind(fittings.faucet, (0.25, 0.23, 1.4), 2, _METAL),
    "sink": Kind(fittings.sink, (0.55, 0.7, 0.9), 20, _WHITE),
    "stove": Kind(fittings.stove, (0.61, 0.6, 0.9), 50, _METAL),
    "television": Kind(fittings.television, (0.25, 1.1, 0.78), 10, (BLACK,)),
    "toaster": Kind(things.pebble, (0.3, 0.2, 0.2), 1.5, (STEEL, RED)),
    "toilet": Kind(fittings.toilet, (0.85, 0.52, 0.95), 35, _WHITE),
    "washing_machine": Kind(fittings.washing_machine, (0.68, 0.68, 1.0), 70, _WHITE),
}

_ON_WALLS = {
    "blinds": Kind(things.block, (0.03, 1.1, 0.2), 1, (CREAM,)),
    "grab_bar": Kind(things.pebble, (0.08, 0.8, 0.04), 1, _METAL),
    "hand_towel": Kind(things.cloth, (0.04, 0.13, 0.4), 0.15, _FABRIC),
    "hand_towel_holder": Kind(things.block, (0.05, 0.17, 0.2), 0.3, _METAL),
    "light_switch": Kind(things.block, (0.03, 0.12, 0.14), 0.1, _WHITE),
    "mirror": Kind(fittings.mirror, (0.03, 0.6, 0.8), 4, _WHITE),
    "painting": Kind(fittings.painting, (0.03, 0.75, 0.58), 2, (LEAF, TEAL, TERRACOTTA, NAVY)),
    "toilet_paper_hanger": Kind(things.block, (0.1, 0.22, 0.08), 0.3, _METAL),
    "towel": Kind(things.cloth, (0.04, 0.4, 0.6), 0.5, _FABRIC),
    "towel_holder": Kind(things.block, (0.1, 0.65, 0.04), 0.6, _METAL),
}

_KITCHEN = {
    "aluminum_foil": Kind(things.block, (0.06, 0.24, 0.04), 0.2, _METAL),
    "apple": Kind(things.lump, (0.09, 0.09, 0.09), 0.18, (RED, LEAF)),
    "bottle": Kind(things.bottle, (0.09, 0.09, 0.25), 0.6, (LEAF, SKY)),
    "bowl": Kind(things.bowl, (0.18, 0.18, 0.08), 0.35, _CHINA),
    "bread": Kind(things.lump, (0.28, 0.14, 0.13), 0.6, (OAK,)),
    "butter_knife": Kind(things.block, (0.22, 0.015, 0.01), 0.04, _METAL),
    "cup": Kind(things.vessel, (0.09, 0.09, 0.13), 0.2, _CHINA),
    "dish_sponge": Kind(things.pebble, (0.13, 0.07, 0.03), 0.02, (MUSTARD,)),
    "egg": Kind(things.lump, (0.05, 0.05, 0.07), 0.06, (CREAM,)),
    "fork": Kind(things.utensil, (0.22, 0.03, 0.02), 0.04, _METAL),
    "kettle": Kind(things.bottle, (0.2, 0.2, 0.2), 1, (STEEL, RED)),
    "knife": Kind(things.block, (0.3, 0.02, 0.02), 0.15, _METAL),
    "ladle": Kind(things.utensil, (0.3, 0.08, 0.04), 0.12, _METAL),
    "lettuce": Kind(things.lump, (0.2, 0.15, 0.15), 0.4, (LEAF,)),
    "mug": Kind(things.mug, (0.09, 0.12, 0.1), 0.3, _BRIGHT),
    "pan": Kind(things.pan, (0.43, 0.28, 0.05), 1, _DARK),
    "paper_towel_roll": Kind(things.can, (0.08, 0.08, 0.21), 0.2, _WHITE),
    "pepper_shaker": Kind(things.can, (0.06, 0.06, 0.11), 0.1, _DARK),
    "plate": Kind(things.bowl, (0.23, 0.23, 0.025), 0.45, _WHITE),
    "pot": Kind(things.vessel, (0.26, 0.26, 0.16), 1.3, (STEEL, RED)),
    "potato": Kind(things.lump, (0.11, 0.07, 0.07), 0.2, (PINE,)),
    "salt_shaker": Kind(things.can, (0.06, 0.06, 0.11), 0.1, _WHITE),
    "spatula": Kind(things.utensil, (0.3, 0.06, 0.02), 0.08, _DARK),
    "spoon": Kind(things.utensil, (0.2, 0.04, 0.02), 0.04, _METAL),
    "tomato": Kind(things.lump, (0.09, 0.09, 0.09), 0.15, (RED,)),
    "wine_bottle": Kind(things.bottle, (0.08, 0.08, 0.32), 1.2, (LEAF, PLUM)),
}

_BELONGINGS = {
    "alarm_clock": Kind(things.clock, (0.09, 0.17, 0.17), 0.4, _BRIGHT),
    "baseball_bat": Kind(things.can, (0.08, 0.08, 0.95), 0.9, (PINE,)),
    "basket_ball": Kind(things.ball, (0.24, 0.24, 0.24), 0.6, (TERRACOTTA,)),
    "book": Kind(things.book, (0.26, 0.2, 0.035), 0.5, _BRIGHT),
    "boots": Kind(things.block, (0.22, 0.28, 0.45), 1.4, (WALNUT,)),
    "box": Kind(things.carton, (0.4, 0.4, 0.26), 0.8, (PINE,)),
    "candle": Kind(things.can, (0.05, 0.05, 0.15), 0.2, (CREAM,)),
    "cd": Kind(things.can, (0.12, 0.12, 0.003), 0.02, _METAL),
    "cell_phone": Kind(things.pebble, (0.14, 0.07, 0.01), 0.17, (BLACK,)),
    "cloth": Kind(things.cloth, (0.18, 0.2, 0.02), 0.08, _FABRIC),
    "credit_card": Kind(things.block, (0.054, 0.086, 0.003), 0.01, _BRIGHT),
    "desk_lamp": Kind(things.lamp, (0.26, 0.26, 0.45), 1.5, (CHARCOAL, TEAL)),
    "desktop": Kind(fittings.television, (0.25, 0.8, 0.55), 7, (BLACK,)),
    "dumbbell": Kind(things.lump, (0.33, 0.13, 0.13), 5, _DARK),
    "floor_lamp": Kind(things.lamp, (0.48, 0.48, 1.7), 6, _DARK),
    "garbage_bag": Kind(things.sack, (0.5, 0.5, 0.55), 3, _DARK),
    "garbage_can": Kind(things.vessel, (0.37, 0.4, 0.52), 2.5, (GREY, STEEL)),
    "house_plant": Kind(things.plant, (0.4, 0.4, 0.65), 5, (TERRACOTTA, WHITE)),
    "key_chain": Kind(things.block, (0.07, 0.12, 0.01), 0.06, _METAL),
    "laptop": Kind(things.laptop, (0.27, 0.35, 0.26), 1.8, (STEEL, GREY)),
    "laundry_hamper": Kind(things.vessel, (0.43, 0.52, 0.7), 3, (PINE, WHITE)),
    "newspaper": Kind(things.block, (0.13, 0.3, 0.03), 0.2, (CREAM,)),
    "pen": Kind(things.block, (0.15, 0.01, 0.01), 0.015, (NAVY, BLACK)),
    "pencil": Kind(things.block, (0.17, 0.008, 0.008), 0.01, (MUSTARD,)),
    "pillow": Kind(things.cushion, (0.32, 0.42, 0.12), 0.6, (CREAM, MUSTARD, WHITE)),
    "plunger": Kind(things.upright_tool, (0.15, 0.15, 0.54), 0.5, (RED,)),
    "remote_control": Kind(things.pebble, (0.2, 0.055, 0.02), 0.12, _DARK),
    "room_decor": Kind(things.bottle, (0.33, 0.3, 1.3), 6, _CHINA),
    "scrub_brush": Kind(things.upright_tool, (0.13, 0.13, 0.48), 0.3, _WHITE),
    "soap_bar": Kind(things.pebble, (0.09, 0.05, 0.025), 0.1, (CREAM,)),
    "soap_bottle": Kind(things.bottle, (0.08, 0.09, 0.21), 0.35, _BRIGHT),
    "spray_bottle": Kind(things.bottle, (0.1, 0.07, 0.25), 0.5, _BRIGHT),
    "statue": Kind(things.figure, (0.15, 0.16, 0.35), 1.8, (GREY, MUSTARD)),
    "table_top_decor": Kind(things.bowl, (0.3, 0.36, 0.14), 1, _CHINA),
    "teddy_bear": Kind(things.figure, (0.32, 0.42, 0.45), 0.5, (OAK,)),
    "tennis_racket": Kind(things.utensil, (0.65, 0.26, 0.04), 0.3, _BRIGHT),
    "tissue_box": Kind(things.block, (0.1, 0.2, 0.12), 0.2, (SKY,)),
    "toilet_paper": Kind(things.vessel, (0.1, 0.1, 0.12), 0.15, _WHITE),
    "vacuum_cleaner": Kind(things.upright_tool, (0.31, 0.35, 1.0), 6, (RED,)),
    "vase": Kind(things.bottle, (0.15, 0.15, 0.24), 0.9, _CHINA),
    "watch": Kind(things.block, (0.05, 0.08, 0.03), 0.08, _METAL),
    "watering_can": Kind(things.vessel, (0.27, 0.15, 0.19), 0.5, (LEAF,)),
}

KINDS = _FURNITURE | _FITTINGS | _ON_WALLS | _KITCHEN | _BELONGINGS
# What is too heavy to push, or is fixed in place.
FIXED = frozenset(_FURNITURE | _FITTINGS | _ON_WALLS) - {
    "cart",
    "chair",
    "coffee_machine",
    "dog_bed",
    "footstool",
    "hand_towel",
    "stool",
    "toaster",
    "towel",
}
_UNKNOWN = Kind(things.block, (0.3, 0.3, 0.3), 2, (GREY,))

# Spellings without spaces, so that "Armchair" and "ArmChair" are one.
_SPELLINGS = {category.replace("_", ""): category for category in KINDS} | {
    "bathtubfaucet": "faucet",
    "bathtowelholder": "towel_holder",
    "bin": "garbage_can",
    "boot": "boots",
    "couch": "sofa",
    "counter": "counter_top",
    "papertowel": "paper_towel_roll",
    "photo": "painting",
    "plant": "house_plant",
    "remote": "remote_control",
    "table": "dining_table",
    "tennisracquet": "tennis_racket",
    "towelstatue": "statue",
}


def kind_of(category: str) -> Kind:
    """Returns a category's entry, or that of a plain grey box if it has none."""
    return KINDS.get(category, _UNKNOWN)


def spelt(name: str) -> str | None:
    """Returns the category that a whole name such as "Arm chair" or "couch" means, if any."""
    return _SPELLINGS.get(re.sub(r"[ _-]", "", name.lower()))


def words_of(name: str) -> list[str]:
    """Splits a name such as "TVStand_2" into lower-case words, without its numbers."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def find_category(name: str) -> str | None:
    """Returns the category that a name such as "RoboTHOR_desk_lamp_2" mentions first, if any."""
    words = words_of(name)
    for first in range(len(words)):
        for count in (3, 2, 1):
            if category := _SPELLINGS.get("".join(words[first : first + count])):
                return category
    return None
