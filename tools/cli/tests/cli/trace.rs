//! A panic's callers, against those that the headless runner finds by watching every instruction.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use vblank_host_tests::{Check, example_elf, scenario, test_elf};

use crate::support::{Outcome, assert_has, folder, repository, vblank};

/// Leaves out what no stack tells: the linker's thunks, and where in the BIOS an interrupt goes.
fn is_a_call(place: &str) -> bool {
    !["branch to ", "BIOS"].iter().any(|start| place.starts_with(start))
}

/// The last part of each function's path.
fn functions(places: &[String]) -> Vec<&str> {
    places.iter().filter_map(|it| it.split(" at ").next()?.rsplit("::").next()).collect()
}

/// What `vblank trace` makes of the logged addresses, and what the runner saw.
fn traced_and_seen(name: &str) -> [Vec<String>; 2] {
    let mut gba = scenario(&format!("callers::{name}"));
    gba.allow(Check::Panic);
    let line = gba.run_until_log("callers:", 30).text;
    let mut trace = vblank(std::env::current_dir().unwrap(), &["trace"]);
    let said = trace.arg(test_elf("scenarios")).args(line.split(' ').skip(1)).passes();
    let traced = said.lines().map(|line| line["  from ".len()..].to_owned());
    let seen = gba.first_fault(Check::Panic).unwrap().backtrace;
    [
        traced.filter(|it| is_a_call(it)).collect(),
        seen.iter().map(ToString::to_string).filter(|it| is_a_call(it)).collect(),
    ]
}

#[test]
fn the_callers_are_exact_through_thumb_and_arm() {
    let [traced, seen] = traced_and_seen("through_thumb_and_arm");
    assert_eq!(traced, seen);
    let inner = ["look_up", "inlined", "busy_arm", "thumb_between", "plain_arm", "over_old_calls"];
    assert_eq!(functions(&traced), [&inner[..], &["through_thumb_and_arm"]].concat());
}

/// The runner's list ends with the handler, so the rest is as the source has it.
#[test]
fn the_callers_go_on_from_a_handler_into_what_it_interrupted() {
    for (name, interrupted) in [
        ("through_a_handler", &["spin", "arm_that_is_interrupted"][..]),
        ("through_a_handler_during_a_wait", &["wait"]),
        ("through_a_handler_over_arm_with_the_stack_in_ewram", &["arm_spin"]),
    ] {
        let [traced, seen] = traced_and_seen(name);
        let (handler, rest) = traced.split_at(seen.len());
        assert_eq!(handler, seen);
        assert!(functions(handler).contains(&"handler"), "{handler:#?}");
        let rest = functions(rest);
        assert_eq!(rest[0], "__vblank_irq");
        assert!(rest.ends_with(&[interrupted, &[name]].concat()), "{rest:#?}");
    }
}

#[test]
fn a_long_list_keeps_its_innermost_callers() {
    let [traced, seen] = traced_and_seen("through_deep_recursion");
    assert!(traced.len() >= 23 && seen.starts_with(&traced), "{traced:#?}\n{seen:#?}");
}

#[test]
fn addresses_that_cannot_be_named_say_why() {
    let folder = folder();
    fs::copy(example_elf("raster_bars"), folder.path().join("bars")).unwrap();
    vblank(&folder, &["trace", "bars", "80012g4"]).fails_with("hexadecimal");
    vblank(&folder, &["trace", "bars", "9000000"]).fails_with("the build that panicked");
    let mut image = vec![0; 512];
    image[3] = 0xEA;
    image[0xB2] = 0x96;
    fs::write(folder.path().join("lone.gba"), image).unwrap();
    vblank(&folder, &["trace", "lone.gba", "8000100"]).fails_with("has no names");
}

#[test]
fn playing_names_the_callers_in_the_terminal() {
    let elf = example_elf("raster_bars");
    let address = vblank_host_tests::Rom::open(&elf).unwrap().address_of("draw_bar").unwrap();
    let folder = folder();
    fs::copy(elf, folder.path().join("bars")).unwrap();
    let mgba = folder.path().join("mgba-qt");
    let script = format!(
        "#!/bin/sh\nfor it; do case $it in logFile=*) \
         echo 'GBA Debug: callers: {address:07x}' >>\"${{it#*=}}\";; esac; done\n"
    );
    fs::write(&mgba, script).unwrap();
    fs::set_permissions(&mgba, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    let mut run = vblank(repository(), &["run"]);
    let said = run.arg(folder.path().join("bars")).env("PATH", path).passes();
    assert_has(&said, "in raster_bars::bars::draw_bar at examples/");
}
