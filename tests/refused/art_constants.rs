#![forbid(unsafe_code)]

use vblank::prelude::*;

static HERO: SpriteSheet = include_sprite!("tests/assets/art/hero.aseprite", lz77);
pub static RUN: &Animation = HERO.animation("run"); //~ the sheet has no animation of this name
