//! Converts images, maps, fonts and sounds to Game Boy Advance data.
