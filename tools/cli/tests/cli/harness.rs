//! `cargo test`'s runner, on the tests of tests/scenarios/harness.rs.

use std::fs;
use std::process::Command;

use vblank_host_tests::test_elf;

use crate::support::{Outcome, assert_has, folder, repository, vblank};

fn run(arguments: &[&str]) -> Command {
    let mut command = vblank(repository(), &["run"]);
    command.arg(test_elf("scenarios")).args(arguments);
    command
}

#[test]
fn tests_pass_in_each_way_and_keep_their_logs_to_themselves() {
    let output = run(&["harness::pass"]).passes();
    assert_has(&output, "running 7 tests");
    assert_has(&output, "test result: ok. 6 passed; 0 failed; 1 ignored;");
    assert!(!output.contains("a line from"));
    let output = run(&["first_of_two", "--nocapture"]).passes();
    assert_has(&output, "a line from a passing test\n");
}

#[test]
fn tests_fail_in_each_way_and_say_why() {
    let output = run(&["harness::fail"]).fails_with("test result: FAILED. 0 passed; 8 failed;");
    for (test, reason) in [
        ("assertion", "a line from a failing test\n[panic]"),
        ("assertion", "on purpose\n    in assertion at "),
        ("error", "there is no line 300: use 0 to 227 (tests/scenarios/harness.rs:"),
        ("no_panic", "did not panic"),
        ("other_panic", "lacks \"harness.rs\""),
        ("fault_before_the_panic", "[byte_store]"),
        ("endless", "still running after 5 frames"),
        ("endless", "in endless"),
        ("other_check", "[complaint]"),
        ("unknown_check", "there is no check \"everything\": use complaint, "),
    ] {
        let (_, report) = output.split_once(&format!("---- harness::fail::{test} ----")).unwrap();
        // Line tables alone give an inlined function no path.
        let report =
            report.split("\n----").next().unwrap().replace("scenarios::harness::fail::", "");
        assert_has(&report, reason);
    }
}

#[test]
fn filters_choose_as_in_rusts_own_harness() {
    let listed = |arguments: &[&str]| {
        let list = run(arguments).arg("--list").passes();
        let name = |line: &str| Some(line.strip_suffix(": test")?.rsplit(':').next()?.to_owned());
        list.lines().filter_map(name).collect::<Vec<_>>()
    };
    assert_eq!(listed(&["of_two"]), ["first_of_two", "second_of_two"]);
    assert_eq!(listed(&["second_of", "fail::endless"]), ["endless", "second_of_two"]);
    assert_eq!(listed(&["of_two", "--skip", "second"]), ["first_of_two"]);
    assert_eq!(listed(&["--exact", "harness::pass::any_panic", "of_two"]), ["any_panic"]);
    assert_eq!(listed(&["harness", "--ignored"]), ["ignored"]);
    run(&["harness::pass", "--ignored"]).fails_with("0 passed; 1 failed");
}

#[test]
fn a_missing_compiler_or_libmgba_names_the_next_step() {
    for (variable, value) in [("CC", "no-such-compiler"), ("CFLAGS", "-nostdinc")] {
        let output = run(&["harness::pass"]).env(variable, value).fails_with("libmgba-dev");
        assert_eq!(output.matches("apt install").count(), 1, "{output}");
    }
    assert_has(&run(&["--list"]).env("CC", "no-such-compiler").passes(), "first_of_two");
}

#[test]
fn flags_may_hold_quoted_paths_and_name_a_library() {
    let folder = folder();
    let file = |name: &str| folder.path().join(name);
    fs::write(file("extra.h"), "int extra(void);\nint (*keep_extra)(void) = extra;\n").unwrap();
    fs::write(file("extra.c"), "int extra(void) { return 0; }\n").unwrap();
    Command::new("cc").current_dir(&folder).args(["-c", "extra.c"]).passes();
    Command::new("ar").current_dir(&folder).args(["rc", "extra.a", "extra.o"]).passes();
    let mut tests = run(&["harness::pass"]);
    tests.env("XDG_CACHE_HOME", file("cache"));
    tests.env("CFLAGS", format!("-O0 -include '{}'", file("extra.h").display()));
    tests.fails_with("extra");
    tests.env("LDFLAGS", format!("'{}'", file("extra.a").display())).passes();
}

#[test]
fn a_runner_beside_the_tool_needs_no_compiler() {
    let beside = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    run(&["harness::pass"]).env("XDG_CACHE_HOME", beside.path()).env("CFLAGS", "-O0").passes();
    let mut cached = beside.path().join("vblank").read_dir().unwrap().map(|it| it.unwrap().path());
    let runner = cached.find(|path| path.extension().is_none()).unwrap();
    fs::rename(runner, beside.path().join("vblank-runner")).unwrap();
    let tool = beside.path().join("tool");
    fs::hard_link(env!("CARGO_BIN_EXE_vblank"), &tool).unwrap();
    Command::new(tool)
        .args(run(&["harness::pass"]).get_args())
        .env("CC", "no-such-compiler")
        .passes();
}

#[test]
fn a_warning_shows_though_its_test_passes() {
    assert_has(&run(&["sprites_on_in_mid_frame"]).passes(), "warning: [late_enable]");
}
