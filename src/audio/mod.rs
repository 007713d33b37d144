//! Sampled sounds and tracker music through the [`Mixer`], and the Game Boy's channels in [`psg`].

mod channels;
mod engine;
mod fifo;
mod kernel;
mod mixer;
mod music;
pub mod psg;
mod rate;
mod sound;

pub use channels::Playing;
pub use mixer::Mixer;
pub use music::Music;
pub use rate::Rate;
pub use sound::Sound;
/// For `include_music!`.
#[doc(hidden)]
pub use vblank_playback as __playback;
