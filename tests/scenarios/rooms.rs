//! Rooms that the host makes up, and steers frame by frame.

use core::mem::MaybeUninit;
use core::slice;

use vblank::math::{BgAffine, Fixed16, Matrix};
use vblank::prelude::*;
use vblank::room::{Metatile, Metatiles, RoomLayer};
use vblank::video::{Depth, Pixels, TileData, Tiles};

/// Counted lists, which the host writes once before its first order: see `load`.
#[vblank::ewram(zeroed)]
static mut WORLD: [u32; 24_000] = [0; _];
/// Orders up to one that starts with 0, for the next frame. The first is zeroed when all are done.
static mut ORDERS: [[i32; 7]; 8] = [[0; _]; _];

fn load(display: &mut Display) -> Result<Room, Error> {
    static mut DATA: MaybeUninit<RoomData> = MaybeUninit::uninit();
    static mut LAYERS: [RoomLayer; 4] = [RoomLayer::new(&[]); _];
    static mut OWN_TILES: MaybeUninit<TileData> = MaybeUninit::uninit();
    let mut rest = (&raw const WORLD).cast::<u32>();
    // SAFETY: the host has written each list that is taken, and leaves them alone. This function
    // runs once, so nothing else refers to its statics.
    unsafe {
        unsafe fn take<T>(rest: &mut *const u32) -> &'static [T] {
            // SAFETY: as above.
            unsafe {
                let (bytes, first) = (**rest as usize, rest.add(1));
                *rest = first.add(bytes.div_ceil(4));
                slice::from_raw_parts(first.cast(), bytes / size_of::<T>())
            }
        }
        let [width, across, down, bits, affine, whole, count] = take::<[i32; 7]>(&mut rest)[0];
        let depth = if bits == 8 { Depth::Colors256 } else { Depth::Colors16 };
        let (colors, table) = (take(&mut rest), take(&mut rest));
        let [tiles, own] = [(); 2].map(|()| TileData::new(depth, Pixels::new(take(&mut rest))));
        let own = &*(&raw mut OWN_TILES).as_mut_unchecked().write(own);
        let layers = &mut (&raw mut LAYERS).as_mut_unchecked()[..count as usize];
        for layer in &mut *layers {
            let [x, y, parallax_x, parallax_y, has_own] = take::<[i32; 5]>(&mut rest)[0];
            let parallax = vec2(Fixed::from_bits(parallax_x), Fixed::from_bits(parallax_y));
            *layer =
                RoomLayer::new(take(&mut rest)).with_offset(vec2(x, y)).with_parallax(parallax);
            *layer = if has_own != 0 { layer.with_tiles(own) } else { *layer };
        }
        let metatiles = Metatiles::new(vec2(across, down), table);
        let data = RoomData::new(tiles, colors, metatiles, width as usize, layers);
        let data = if affine != 0 { data.affine() } else { data };
        let data = if whole != 0 { data.whole() } else { data };

        // With these the room's tiles and banks do not start at 0.
        core::mem::forget(Tiles::new(display, depth, 3)?);
        if depth == Depth::Colors16 {
            core::mem::forget(Palette::load(display, Plane::Backgrounds, &[Color::BLACK; 32])?);
        }
        Ok(Room::load(display, (&raw mut DATA).as_mut_unchecked().write(data))?)
    }
}

/// Waits for the first order, then carries out each frame's.
#[vblank::test]
fn steered(mut gba: Gba) -> Result<(), Error> {
    // SAFETY: the host writes only between frames, while the program waits.
    let orders = || unsafe { (&raw const ORDERS).read_volatile() };
    while orders()[0][0] == 0 {
        gba.display.commit();
    }
    let mut room = load(&mut gba.display)?;
    loop {
        for order in orders() {
            match order {
                [1, x, y, ..] => room.set_scroll(vec2(x, y))?,
                [2, layer, x, y, bits, ..] => {
                    room.set_cell(layer as usize, vec2(x, y), Metatile::from_bits(bits as u16))?;
                }
                [3, x, y, matrix @ ..] => {
                    let [pa, pb, pc, pd] = matrix.map(|bits| Fixed16::from_bits(bits as i16));
                    let origin = vec2(Fixed::from_bits(x), Fixed::from_bits(y));
                    room.set_transform(BgAffine::new(Matrix { pa, pb, pc, pd }, origin)?)?;
                }
                _ => break,
            }
        }
        // The host takes the zero to mean that the commit is in time for this frame.
        while (150..=160).contains(&vblank::hw::mmio::VCOUNT.read()) {}
        // SAFETY: as above.
        unsafe { (&raw mut ORDERS[0][0]).write_volatile(0) };
        gba.display.commit();
    }
}

#[vblank::test]
fn imported(mut gba: Gba) -> Result<(), Error> {
    static CELLAR: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Walls", lz77);
    let mut room = Room::load(&mut gba.display, &CELLAR)?;
    loop {
        room.animate()?;
        gba.display.commit();
    }
}

/// Shows a streamed affine room under transforms that it holds, and then under two that it does not.
#[vblank::test]
fn looking_too_far(mut gba: Gba) -> Result<(), Error> {
    use vblank::video::Cell;
    use vblank::video::raster::Mode7;
    #[vblank::ewram(zeroed)]
    static FLOOR: Lines<BgAffine> = Lines::new();
    static WIDE: RoomData = RoomData::new(
        TileData::new(Depth::Colors256, Pixels::new(&[0; 16])),
        &[Color::BLACK],
        Metatiles::new(vec2(8, 8), &[Cell::new(0); 64]),
        32,
        &[RoomLayer::new(&[Metatile::EMPTY; 32 * 32])],
    )
    .affine();
    let scaled = |bits, origin: Vec2<i32>| {
        let (scale, zero) = (Fixed16::from_bits(bits), Fixed16::ZERO);
        BgAffine::new(Matrix { pa: scale, pb: zero, pc: zero, pd: scale }, origin.into())
    };
    let wait = |display: &mut Display| (0..45).for_each(|_| display.commit());
    let display = &mut gba.display;
    let mut room = Room::load(display, &WIDE)?;
    room.set_transform(scaled(450, vec2(900, 700))?)?;
    wait(display);
    room.set_scroll(vec2(1000, 1000))?;
    let mut floor = PerLine::new(display, Target::transform(room.layers()), &FLOOR)?;
    let near = scaled(256, vec2(1050, 950))?;
    floor.redraw(|lines| lines.fill(near));
    wait(display);

    info!("one line");
    let far = scaled(256, vec2(1050, 1400))?;
    floor.edit(|lines| lines[77] = far);
    wait(display);

    info!("a floor");
    drop(room);
    let room = Room::load(display, &WIDE)?;
    drop(floor);
    let mut floor = PerLine::new(display, Target::transform(room.layers()), &FLOOR)?;
    floor.redraw(|lines| Mode7::new(fixed!(32), 48).floor(lines));
    display.commit();

    info!("zoomed out");
    drop((floor, room));
    let mut room = Room::load(display, &WIDE)?;
    room.set_transform(scaled(512, vec2(900, 700))?)?;
    display.commit();
    info!("done");
    loop {
        display.commit();
    }
}
