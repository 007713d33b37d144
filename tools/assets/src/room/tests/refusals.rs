//! What cannot work is refused with its file, its place and the way out.

use super::formats::{base64, with_data};
use super::*;
use crate::palette::Depth;

#[test]
fn faults_of_the_map() {
    let mut project = Project::new();
    for (from, to, error) in [
        ("orthogonal", "hexagonal", " is hexagonal; a background is a square grid"),
        ("orthogonal", "isometric", " is isometric"),
        (
            r#"tileheight="8" >"#,
            "tileheight='12'>",
            " has tiles of 8×12 pixels: make each side a multiple of 8",
        ),
        (r#"tileheight="8" >"#, "tileheight='0'>", " has tiles of 8×0 pixels"),
        (r#"tileheight="8" >"#, ">", " has no tileheight"),
        (r#"width="2""#, "width='0'", " is 0×1 cells"),
        (r#"width="2""#, "width='-2'", r#" has width = "-2", not a whole number"#),
        ("<layer", "<layer offsetx='NaN'", r#", layer Ground has offsetx = "NaN", not a number"#),
        ("1,2", "1", ", layer Ground has 1 of its 2 cells"),
        ("1,2", "1,2,3", ", layer Ground has more than its 2 cells"),
        ("1,2", "1,x", r#", layer Ground has "x" among its tile numbers"#),
        (
            "1,2",
            "1,17",
            ", layer Ground, tile at 8,0 shows tile 16 of Sheet, which has no such tile",
        ),
        ("csv", "hex", r#", layer Ground has the unknown encoding "hex""#),
        (r#"firstgid="1""#, "firstgid='2'", ", layer Ground, tile at 0,0 is in no tileset"),
        (
            r#"Sheet" tilewidth="8""#,
            r#"Sheet" tilewidth="0""#,
            " has tiles of 0×8 pixels in tileset Sheet",
        ),
        (
            SHEET,
            "<tileset firstgid='1' source='art/a.tsx'/>",
            " needs the tileset art/a.tsx, which is missing",
        ),
        ("sheet.png", "gone.png", " needs the image gone.png, which is missing"),
        (
            "</map>",
            "<objectgroup><object template='a.tx'/></objectgroup></map>",
            " needs the template a.tx",
        ),
        (
            r#"height="32"/>"#,
            "><data encoding='base64'>AAAA</data></image>",
            " holds an image inside it",
        ),
        ("</layer>", "</group>", " is not a readable Tiled map (line 9: "),
    ] {
        project.refuses(&edit(&row(&[1, 2]), from, to), error);
    }
    project.refuses(SHEET, r#" holds a "tileset", not a Tiled map"#);
    project.refuses("[1]", " is not a readable Tiled map");
    project.refuses("{}", " has no orientation");
    assert!(project.open("sheet.png").unwrap_err().contains("not a readable Tiled map"));
    assert!(project.open("none.tmx").unwrap_err().starts_with("none.tmx cannot be read"));
}

#[test]
fn damaged_tile_data() {
    let mut project = Project::new();
    for method in ["zlib", "gzip", "zstd"] {
        let map = |data: &str| {
            with_data(&format!("<data encoding='base64' compression='{method}'>{data}</data>"))
        };
        project.refuses(
            &map(&base64(&[1, 2, 3, 4], method)[..12]),
            ", layer Ground has damaged tile data",
        );
        project.refuses(&map("not base 64!"), ", layer Ground has damaged tile data");
        project
            .refuses(&map(&base64(&[0; 5000], method)), ", layer Ground has more than its 4 cells");
    }
}

#[test]
fn a_damaged_tileset_or_image_is_named() {
    let mut project = Project::new();
    project.write("a.tsx", &SHEET[..70]);
    let error = project.convert(&edit(&row(&[1]), SHEET, "<tileset firstgid='1' source='a.tsx'/>"));
    assert!(error.unwrap_err().starts_with("a.tsx is not a readable Tiled tileset"));
    project.write("sheet.png", &fs::read(project.folder.path().join("sheet.png")).unwrap()[..99]);
    assert!(
        project.convert(&row(&[1])).unwrap_err().starts_with("sheet.png is not a readable PNG")
    );
}

#[test]
fn too_many_colours() {
    let mut project = Project::new();
    let gaudy = |x: usize, y: usize| if x < 8 { 1 } else { ((8 * y + x) % 19) as Pixel };
    project.image("sheet.png", [16, 8], gaudy);
    let mut cells = [1; 21];
    cells[20] = 2;
    let text = map([7, 3], "", &format!("{SHEET}{}", layer("Ground", "", 7, &cells)));
    assert_eq!(project.room(&text).palette.depth, Depth::Colors256);
    project.settings.options.art.depth = Some(Depth::Colors16);
    let error = ", layer Ground, tile at 48,16 has 19 colours; a bank holds 15: use 256 colours";
    project.refuses(&text, error);
    project.settings.options.affine = true;
    project.refuses(&text, " cannot be affine in 16 colours");

    project.settings = Settings::default();
    project.image("sheet.png", [32, 8], |x, y| (32 * y + x).max(1) as Pixel);
    assert_shows(&project.room(&row(&[1, 2, 3, 4])), [32, 8], |x, y| (32 * y + x).max(1) as Pixel);
    project.image("sheet.png", [32, 8], |x, y| (32 * y + x) as Pixel);
    project.refuses(&row(&[1, 2, 3, 4]), " has 256 colours at 15 bits; a palette holds 255");
}

#[test]
fn no_number_in_a_map_causes_a_panic() {
    let mut project = Project::new();
    let body = "<tileset firstgid='1' tilewidth='8' tileheight='8' margin='0' spacing='0'>
        <tileoffset x='0' y='0'/><image source='sheet.png'/>
        <tile id='0'><animation><frame tileid='1' duration='9'/><frame tileid='2' duration='9'/></animation></tile>
        </tileset><tileset firstgid='20' tilerendersize='grid' fillmode='preserve-aspect-fit'>
        <tile id='0' x='0' y='0' width='9' height='9'><image source='sheet.png'/></tile></tileset>
        <group name='G' offsetx='0' parallaxy='1'><layer offsety='0' parallaxy='1'><data encoding='csv'>
        <chunk x='0' y='0' width='2' height='1'>1,20</chunk></data></layer></group>
        <objectgroup><object id='1' gid='1' x='0' y='0' width='8' rotation='0'/></objectgroup>";
    let text = map([2, 1], "infinite='1' parallaxoriginy='0'", body);
    project.room(&text);
    let parts: Vec<_> = text.split('\'').collect();
    for at in (0..parts.len()).filter(|&at| parts[at].parse::<u32>().is_ok()) {
        for number in ["0", "-1", "2147483647", "-2147483648", "4294967295", "1e300"] {
            let mut parts = parts.clone();
            parts[at] = number;
            match project.convert(&parts.join("'")) {
                Ok(room) => assert_eq!(room.layers[0].cells.len(), room.size[0] * room.size[1]),
                Err(error) => assert!(error.starts_with("level.tmx"), "{error}"),
            }
        }
    }
}
