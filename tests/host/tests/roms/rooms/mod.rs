//! Rooms on screen, against pictures drawn pixel by pixel.

mod import;
mod reach;
mod walks;
mod worlds;
