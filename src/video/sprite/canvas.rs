//! Sprites whose pixels are drawn at run time.

use super::{Part, Picture, Sprite, SpriteSheet};
use crate::video::{Display, Palette, VideoError};

const MAX_PARTS: u16 = 32;

struct Canvas<const WIDTH: u16, const HEIGHT: u16>;

impl<const WIDTH: u16, const HEIGHT: u16> Canvas<WIDTH, HEIGHT> {
    const COUNT: u16 = {
        assert!(
            WIDTH.is_multiple_of(32) && HEIGHT.is_multiple_of(8) && WIDTH <= 256,
            "the width must be a multiple of 32 up to 256, and the height a multiple of 8"
        );
        let count = WIDTH / 32 * (HEIGHT / 8);
        assert!(count >= 1 && count <= MAX_PARTS, "the size must be 1 to 32 sprites of 32×8");
        count
    };

    const PARTS: &'static [Part; MAX_PARTS as usize] = &{
        let (mut parts, mut n) = ([Part::new(0, 0, 32, 8, 0); _], 0);
        while n < Self::COUNT {
            let (x, y) = (n % (WIDTH / 32) * 32, n / (WIDTH / 32) * 8);
            parts[n as usize] = Part::new(x as i16, y as i16, 32, 8, 4 * n);
            n += 1;
        }
        parts
    };

    const PICTURES: &'static [Picture] =
        &[Picture::new(0, Self::PARTS.split_at(Self::COUNT as usize).0)];
    const SHEET: &'static SpriteSheet = &SpriteSheet::without_pixels(WIDTH, HEIGHT, Self::PICTURES);
}

impl Sprite {
    /// A sprite of this size in 16 colours, and the address of its tiles, which lie row after row
    /// and are the caller's to fill.
    pub(in crate::video) fn canvas<const WIDTH: u16, const HEIGHT: u16>(
        display: &mut Display,
        palette: &Palette,
    ) -> Result<(Self, usize), VideoError> {
        let tiles = 4 * usize::from(Canvas::<WIDTH, HEIGHT>::COUNT);
        let sprite = Self::reserve(display, Canvas::<WIDTH, HEIGHT>::SHEET, palette, tiles)?;
        let address = sprite.vram.address();
        Ok((sprite, address))
    }
}
