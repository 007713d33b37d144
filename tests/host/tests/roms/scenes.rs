//! No frame mixes two pictures, whatever a game changes and whenever.

use vblank_host_tests::scenario;

#[test]
fn the_picture_changes_only_at_a_commit_and_then_whole() {
    let mut gba = scenario("scenes::churn");
    gba.run(10);
    let (mut number, mut picture) = (gba.read_static::<u32>("SCENE_NUMBER"), gba.picture());
    let (mut changes, mut repeats) = (0, 0);
    for _ in 0..600 {
        gba.step();
        let before = (number, picture);
        (number, picture) = (gba.read_static("SCENE_NUMBER"), gba.picture());
        if number == before.0 {
            picture.assert_matches(&before.1);
            repeats += 1;
        } else {
            changes += u32::from(picture != before.1);
        }
    }
    assert!(changes > 100 && repeats > changes, "{changes} changes, {repeats} repeats");
}
