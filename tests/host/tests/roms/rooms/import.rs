//! `include_room!`, through the compiler.

use std::fs;
use std::path::Path;
use std::time::Instant;

use vblank_assets::Files;
use vblank_assets::image::{CLEAR, Image, reduce};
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

/// Writes `name.tmx` and `name.png`, and gives the source that includes the map.
fn include(name: &str, map: &str, png: &[u8], options: &str) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("tmx");
    fs::write(&path, map).unwrap();
    fs::write(path.with_extension("png"), png).unwrap();
    format!("pub static MAP: vblank::room::RoomData = vblank::include_room!({path:?}, {options});")
}

#[test]
fn layers_with_their_own_tiles_compile_and_a_warning_reaches_the_user() {
    // Each tile has its number in its first pixels.
    let rgba =
        (0..64 * 300).map(|n| [0, 0, 0, 255 * (n % 64 < 9 && n >> 6 >> (n % 64) & 1 != 0) as u8]);
    let png =
        Image { width: 8, height: 2400, rgba: rgba.collect(), indexed: None }.to_png().unwrap();
    let layer = |first: u32| {
        let cells: String =
            (first..first + 150).map(|gid| format!("<tile gid='{gid}'/>")).collect();
        format!("<layer width='15' height='10'><data>{cells}</data></layer>")
    };
    let map = format!(
        "<map orientation='orthogonal' width='15' height='10' tilewidth='8' tileheight='8'>
        <tileset firstgid='1' tilewidth='8' tileheight='8'><image source='two.png'/></tileset>
        {}{}<imagelayer name='\")] {{Sky}}'/></map>",
        layer(1),
        layer(151),
    );
    let [warning] = &diagnostics(&include("two", &map, &png, "affine, lz77"))[..] else { panic!() };
    assert!(warning.contains("two.tmx, layer \")] {Sky} is an image layer"), "{warning}");
    assert_eq!(diagnostics(&include("two", &map, &png, "affine, quiet")), [""; 0]);
}

/// The source that includes a map of three layers.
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
        <tileset firstgid='1' tilewidth='16' tileheight='16'><image source='large.png'/>
        <tile id='0' type='wall'/></tileset>{}<objectgroup>{}</objectgroup></map>",
        (0..3).map(layer).collect::<String>(),
        (0..objects).map(object).collect::<String>(),
    );
    include("large", &map, &fs::read(root().join("tests/assets/rooms/cellar.png")).unwrap(), "")
}

#[test]
#[ignore = "a benchmark: run it with --nocapture"]
fn compile_times() {
    for (side, objects) in [(1, 0), (256, 0), (810, 0), (256, 1000)] {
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
