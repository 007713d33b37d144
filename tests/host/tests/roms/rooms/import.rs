//! `include_room!`, through the compiler.

use std::fs;
use std::time::Instant;

use vblank_assets::Files;
use vblank_assets::image::{CLEAR, reduce};
use vblank_assets::room::{Options, Room};
use vblank_host_tests::{Picture, diagnostics, rgb, root, scenario};

#[test]
fn the_console_shows_the_preview_and_animates_it() {
    let path = root().join("tests/assets/rooms/cellar.tmx");
    let options = Options { merge: vec!["Walls".into()], ..Options::default() };
    let mut pixels = Vec::new();
    let Ok(()) = Room::convert(&mut Files::default(), &path, &options).unwrap().draw(|line| {
        pixels.extend(line.iter().copied().map(reduce));
        Ok::<_, std::convert::Infallible>(())
    });
    // The water's second picture is its first, moved by half a cell.
    let picture = |water_shift: usize| {
        Picture::from_fn(|x, y| {
            let is_water = (144..192).contains(&x) && y >= 144;
            let pixel = pixels[240 * y + if is_water { x ^ water_shift } else { x }];
            if pixel == CLEAR { rgb(3, 2, 5) } else { pixel }
        })
    };
    let (first, second) = (picture(0), picture(8));
    let mut gba = scenario("rooms::imported");
    while gba.frame() < 30 && gba.picture() != first {
        gba.step();
    }
    for frame in 0..20 {
        gba.picture().assert_matches(if frame % 9 < 6 { &first } else { &second });
        gba.step();
    }
}

/// Writes a map of three layers, and gives the source that includes it.
fn large_map(side: usize, objects: usize) -> String {
    let layer = |number: usize| {
        let cells: Vec<_> = (0..side * side).map(|n| (n * n / 7 + number) % 9).collect();
        let cells = format!("{cells:?}").replace(['[', ']', ' '], "");
        format!("<layer width='{side}' height='{side}'><data encoding='csv'>{cells}</data></layer>")
    };
    let object = |n| {
        format!(
            "<object name='o{n}' x='{n}'><properties><property name='hp' type='int' value='{n}'/></properties></object>"
        )
    };
    let map = format!(
        "<map orientation='orthogonal' width='{side}' height='{side}' tilewidth='16' tileheight='16'>
        <tileset firstgid='1' tilewidth='16' tileheight='16'><image source='cellar.png'/>
        <tile id='0' type='wall'/></tileset>{}<objectgroup>{}</objectgroup></map>",
        (0..3).map(layer).collect::<String>(),
        (0..objects).map(object).collect::<String>(),
    );
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    fs::copy(root().join("tests/assets/rooms/cellar.png"), folder.join("cellar.png")).unwrap();
    let path = folder.join("large.tmx");
    fs::write(&path, map).unwrap();
    format!("pub static MAP: vblank::room::RoomData = vblank::include_room!({path:?});")
}

#[test]
#[ignore = "a benchmark: run it with --nocapture"]
fn compile_times() {
    for (side, objects) in [(1, 0), (256, 0), (810, 0), (256, 100), (256, 1000)] {
        let source = large_map(side, objects);
        let time = |_| {
            let start = Instant::now();
            assert_eq!(diagnostics(&source), [""; 0]);
            start.elapsed()
        };
        let best = (0..3).map(time).min().unwrap();
        println!("3 layers of {side}×{side} cells and {objects} objects: {best:.2?}");
    }
}
