use vblank::prelude::*;

#[vblank::test(keys = "20:right,30:")]
fn the_hero_walks_while_right_is_held(mut gba: Gba) -> Result<(), Error> {
    let mut x = 0;
    for _ in 0..60 {
        x += gba.keys.poll().x();
        gba.display.commit();
    }
    assert_eq!(x, 10);
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "out of bounds")]
fn there_is_no_fourth_room() {
    let _ = ["hall", "cellar", "tower"][core::hint::black_box(3)];
}
