#![forbid(unsafe_code)]

use vblank::prelude::*;

static HERO: SpriteSheet = include_sprite!("tests/assets/art/hero.aseprite", lz77);
pub static RUN: &Animation = HERO.animation("run"); //~ the sheet has no animation of this name
pub static SWORD: vblank::video::sprite::Hitbox = HERO.hitbox("bodi"); //~ the sheet has no hitbox of this name
pub static HAND: vblank::video::sprite::Pivot = HERO.pivot("hand"); //~ the sheet has no pivot of this name
