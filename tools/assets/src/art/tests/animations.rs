//! Aseprite's tags, durations and slices.

use aseprite_io::{LoopDirection, Slice, SliceKey};

use super::aseprite::{document, save};
use super::*;
use crate::sprite::{Converted, SheetOptions};

fn convert(bytes: &[u8], layout: SheetOptions) -> Converted {
    let file = &mut File::new(bytes);
    Converted::new(&mut file.files, &file.path, AUTOMATIC, &layout).unwrap()
}

fn slice(name: &str, keys: &[(u32, [i32; 4])]) -> Slice {
    let key = |&(frame, [x, y, width, height]): &(u32, [i32; 4])| {
        let (width, height) = (width as u32, height as u32);
        SliceKey { frame, x, y, width, height, nine_patch: None, pivot: Some((1, 1)) }
    };
    let keys = keys.iter().map(key).collect();
    Slice { name: name.into(), keys, has_nine_patch: false, has_pivot: true, user_data: None }
}

fn hitboxes(sheet: &SpriteSheet) -> Vec<Option<[i32; 4]>> {
    sheet.pictures.iter().map(|picture| picture.hitboxes.first().map(|&(_, area)| area)).collect()
}

#[test]
fn tags_play_in_their_direction_for_ever_or_as_often_as_they_say() {
    use LoopDirection::*;
    let cases: [(_, _, _, &[u16]); 8] = [
        (1..=3, Forward, 0, &[1, 2, 3]),
        (1..=3, Reverse, 0, &[3, 2, 1]),
        (1..=3, PingPong, 0, &[1, 2, 3, 2]),
        (1..=3, PingPongReverse, 0, &[3, 2, 1, 2]),
        (2..=2, PingPong, 0, &[2]),
        (0..=1, Forward, 2, &[0, 1, 0, 1]),
        (1..=3, PingPong, 1, &[1, 2, 3]),
        (1..=3, PingPong, 3, &[1, 2, 3, 2, 1, 2, 3]),
    ];
    for (frames, direction, repeats, expected) in cases {
        let mut document = document(8, 8, 5);
        document.add_tag_with("tag", frames, direction, repeats).unwrap();
        let sheet = File::new(&save(&document)).sprite(AUTOMATIC, None).unwrap();
        let pictures: Vec<_> = sheet.animations[0].steps.iter().map(|step| step.0).collect();
        assert_eq!((&pictures[..], sheet.animations[0].loops), (expected, repeats == 0));
    }
}

#[test]
fn durations_round_to_the_consoles_frames() {
    let mut document = document(8, 8, 0);
    [1, 25, 26, 100, 10_000].into_iter().for_each(|time| _ = document.add_frame(time));
    let sheet = File::new(&save(&document)).sprite(AUTOMATIC, None).unwrap();
    assert_eq!(sheet.animations[0].name, "all");
    assert_eq!(sheet.animations[0].steps, [(0, 1), (1, 1), (2, 2), (3, 6), (4, 597)]);
}

#[test]
fn kept_timing_ends_each_step_on_the_nearest_frame() {
    let keep = || SheetOptions { keep_timing: true, ..SheetOptions::default() };
    let sheet = convert(&fixture("25ms.aseprite"), keep()).sheet;
    let lengths: Vec<_> = sheet.animations[0].steps.iter().map(|step| step.1).collect();
    // A step is 1.493 frames, so they end at 1.49, 2.99, 4.48 and so on.
    assert_eq!(lengths, [1, 2, 1, 2, 1, 2, 1, 2]);

    // A step that is too short still shows, and a later one makes up for it.
    let mut document = document(8, 8, 0);
    [1, 1, 100].into_iter().for_each(|time| _ = document.add_frame(time));
    assert_eq!(
        convert(&save(&document), keep()).sheet.animations[0].steps,
        [(0, 1), (1, 1), (2, 4)]
    );
}

#[test]
fn a_pivot_is_measured_from_the_corner_of_its_picture() {
    let mut moving = document(8, 8, 4);
    moving.add_slice(slice("hand", &[(1, [-2, 1, 3, 4]), (2, [0; 4]), (3, [5, 6, 1, 1])]));
    let pivots = convert(&save(&moving), SheetOptions::default()).pivots;
    assert_eq!(pivots[0].points, [None, Some([-1, 2]), None, Some([6, 7])]);

    let mut sheet = document(16, 8, 1);
    sheet.add_slice(slice("hand", &[(0, [10, 1, 3, 4])]));
    let layout = SheetOptions { size: Some((8, 8)), ..SheetOptions::default() };
    assert_eq!(convert(&save(&sheet), layout).pivots[0].points, [None, Some([3, 2])]);
}

#[test]
fn a_slice_holds_from_each_key_to_the_next() {
    let mut document = document(8, 8, 5);
    document.add_slice(slice("sword", &[(1, [-2, 1, 3, 4]), (3, [0; 4]), (4, [9, 9, 1, 1])]));
    let sheet = File::new(&save(&document)).sprite(AUTOMATIC, None).unwrap();
    let first = Some([-2, 1, 3, 4]);
    assert_eq!(hitboxes(&sheet), [None, first, first, None, Some([9, 9, 1, 1])]);
}

#[test]
fn in_a_sheet_a_slice_belongs_to_the_picture_under_its_corner() {
    let mut document = document(16, 16, 1);
    document.add_slice(slice("body", &[(0, [10, 1, 3, 4])]));
    document.add_slice(slice("body", &[(0, [-1, 20, 2, 2])]));
    let mut file = File::new(&save(&document));
    let sheet = file.sprite(AUTOMATIC, Some((8, 8))).unwrap();
    assert_eq!(hitboxes(&sheet), [None, Some([2, 1, 3, 4]), Some([-1, 12, 2, 2]), None]);
    file.assert_warns(&[]);
    file.sprite(AUTOMATIC, None).unwrap();
    file.assert_warns(&["uses the name \"body\" twice"]);
}

#[test]
fn the_limits_of_tags() {
    let mut long = document(8, 8, 2);
    long.add_tag_with("spin", 0..=1, LoopDirection::Forward, 2049).unwrap();
    assert_refused(File::new(&save(&long)).art(), "art, tag spin plays over 4096 frames");
    let mut many = document(8, 8, 1);
    (0..1025).for_each(|_| _ = many.add_tag("a", 0..=0, LoopDirection::Forward));
    assert_refused(File::new(&save(&many)).art(), "has over 1024 tags and slices");
}
