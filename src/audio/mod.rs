//! Sampled sounds, tracker songs and recorded music through the [`Mixer`], and the Game Boy's channels in [`psg`].

mod channels;
mod control;
mod engine;
mod fade;
mod fifo;
mod kernel;
mod mixer;
mod music;
mod pause;
mod playhead;
pub mod psg;
mod rate;
mod sound;
mod unpack;

pub use channels::Playing;
pub use mixer::Mixer;
pub use music::Music;
pub(crate) use pause::without_sound;
pub use rate::Rate;
pub use sound::Sound;
/// For `include_music!`.
#[doc(hidden)]
pub use vblank_playback as __playback;
