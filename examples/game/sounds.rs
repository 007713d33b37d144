//! The music and the effects.

use vblank::prelude::*;

pub static TITLE_MUSIC: Music = include_music!("examples/assets/game/title.xm");
pub static STAGE_MUSIC: Music = include_music!("examples/assets/game/stage.xm");
pub static BOSS_MUSIC: Music = include_music!("examples/assets/game/boss.xm");

pub static CLEAR: Sound = include_sound!("examples/assets/game/clear.wav");
pub static CRATE: Sound = include_sound!("examples/assets/game/crate.wav");
pub static DASH: Sound = include_sound!("examples/assets/game/dash.wav");
pub static HURT: Sound = include_sound!("examples/assets/game/hurt.wav");
pub static JUMP: Sound = include_sound!("examples/assets/game/jump.wav");
pub static LAND: Sound = include_sound!("examples/assets/game/land.wav");
pub static LANTERN: Sound = include_sound!("examples/assets/game/lantern.wav");
pub static SELECT: Sound = include_sound!("examples/assets/game/select.wav");
pub static SLAM: Sound = include_sound!("examples/assets/game/slam.wav");
pub static SPARK: Sound = include_sound!("examples/assets/game/spark.wav");
pub static SPRING: Sound = include_sound!("examples/assets/game/spring.wav");
pub static STOMP: Sound = include_sound!("examples/assets/game/stomp.wav");
