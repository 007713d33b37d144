//! Image layers, and layers that are merged by name.

use proptest::prelude::*;

use super::*;

proptest! {
    #![proptest_config(crate::seeded())]

    /// The model is Tiled's: a layer is in its place when the view's middle is at the origin.
    #[test]
    fn an_image_layer_is_where_tiled_shows_it_from_any_camera(
        offset in [-40..90i32, -40..90i32],
        halves in [0..3i32, 0..3i32],
        repeats in any::<[bool; 2]>(),
        size in prop::sample::select(vec![[16, 24], [4, 1], [24, 12]]),
    ) {
        let mut project = Project::new();
        project.settings.images = true;
        project.image("sky.png", size, ink);
        let attributes = [0, 1].map(|n| {
            let axis = ["x", "y"][n];
            let factor = f64::from(halves[n]) / 2.0;
            format!("offset{axis}='{}' parallax{axis}='{factor}' repeat{axis}='{}' ", offset[n], repeats[n])
        });
        let body = format!("<imagelayer {}><image source='sky.png'/></imagelayer>", attributes.concat());
        let level = project.level(&map([34, 21], "", &body));
        project.warned(&[]);
        let image = |at: [i32; 2]| {
            let [x, y] = [0, 1].map(|n| if repeats[n] { at[n].rem_euclid(size[n] as i32) } else { at[n] } as usize);
            if x < size[0] && y < size[1] { ink(x, y) } else { CLEAR }
        };
        if repeats == [true; 2] {
            assert_level_shows(&level, |x, y| image([x as i32 - offset[0], y as i32 - offset[1]]));
        }
        let mut room = level.room;
        let layer = room.layers[0].clone();
        room.layers[0].offset = [0; 2];
        let mut cells = Vec::new();
        let Ok(()) = room.draw(|line| {
            cells.push(line.to_vec());
            Ok::<_, std::convert::Infallible>(())
        });
        for camera in [[0, 0], [32, 8]] {
            for at in (0..240 * 160).step_by(7).map(|n| [n % 240, n / 240]) {
                let scroll = |n: usize| camera[n] * layer.parallax[n] / 256 - layer.offset[n] - layer.parallax_shift[n];
                let [x, y] = [0, 1].map(|n| (at[n] + scroll(n)) as usize);
                let shown = cells.get(y).and_then(|line| line.get(x)).map_or(CLEAR, |&it| reduce(it));
                let drift = |n: usize| (camera[n] + [120, 80][n]) * (2 - halves[n]) / 2;
                prop_assert_eq!(shown, image([0, 1].map(|n| camera[n] + at[n] - offset[n] - drift(n))));
            }
        }
    }
}

#[test]
fn an_image_layer_takes_a_background_only_if_asked_or_alone() {
    let mut project = Project::new();
    let image = "<imagelayer name='Sky' repeatx='1'><image source='sheet.png'/></imagelayer>";
    assert_shows(&project.room(&map([1, 1], "", image)), [8, 8], ink);
    let text = edit(&row(&[2]), "<layer", &format!("{image}<layer"));
    assert_eq!(project.room(&text).layers.len(), 1);
    project.warned(&["left out: make it a background with the option `images`"]);

    project.settings.images = true;
    project.room(&edit(&text, "repeatx", "parallaxx='2' repeatx"));
    project.warned(&["layer Sky scrolls past the map's edge"]);
    project.settings.options.merge = vec!["Sky+Ground".into()];
    let room = project.room(&text);
    assert_eq!(room.layers.len(), 1);
    assert_shows(&room, [8, 8], |x, y| over(tile(2, x, y), ink(x, y)));
}

#[test]
fn neighbouring_layers_are_merged_by_name() {
    let mut project = Project::new();
    let layers = [1, 2, 3, 4, 5].map(|gid| layer(&format!("L{gid}"), "", 1, &[gid]));
    let text = map([1, 1], "", &format!("{SHEET}{}", layers.concat()));
    let mut merged = |names: &[&str]| {
        project.settings.options.merge = names.iter().map(|&name| name.into()).collect();
        let room = project.convert(&text)?;
        assert_shows(&room, [8, 8], |x, y| {
            (1..6).rev().map(|gid| tile(gid, x, y)).fold(CLEAR, over)
        });
        Ok::<_, String>(room.layers.iter().map(|it| &it.name[..]).collect::<Vec<_>>().join(" "))
    };
    assert!(merged(&[]).unwrap_err().ends_with(r#"the option `merge = "L1+L2"`"#));
    assert_eq!(merged(&["L1+L2"]).unwrap(), "L1 L3 L4 L5");
    assert_eq!(merged(&["L2", "L3", "L4"]).unwrap(), "L1 L2 L5");
    assert_eq!(merged(&["L2 + L1", "L3+L4+L5"]).unwrap(), "L2 L3");
    assert!(
        merged(&["L1+L3"]).unwrap_err().contains("L3 cannot be merged with L1, as L2 lies between")
    );
    assert!(merged(&["L1"]).unwrap_err().contains("nothing to merge it with"));
    assert!(merged(&["L1+L9"]).unwrap_err().contains(r#"called "L9""#));
}
