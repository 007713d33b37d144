//! Sound: what the console mixes, and what comes out of it, against the host's plain mixer.

mod costs;
mod jukebox;
mod listen;
mod mixer;
mod music;
mod psg;
