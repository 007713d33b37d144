use vblank_emu::{Error, Key, Picture, Rom, build};

#[test]
fn the_bars_are_red_and_cheap() -> Result<(), Error> {
    let elf = build("../..", &["--release", "--example", "raster_bars"])?;
    let mut gba = Rom::open(elf)?.boot()?;
    gba.run(30);
    gba.press(Key::START);
    assert!(gba.run(60).worst_busy() < 6000);

    let picture = gba.picture();
    picture.assert_matches(&Picture::from_fn(|_, y| picture.pixel(0, y) & 31));
    assert!(picture.pixels().contains(&30));
    Ok(())
}
