use vblank_emu::{Cable, Error, Key, Noise, Rom, build};

#[test]
fn a_pulled_console_is_missed() -> Result<(), Error> {
    let rom = Rom::open(build("../..", &["--release", "--example", "link_party"])?)?;
    let mut cable = Cable::new([rom.boot()?, rom.boot()?]);
    cable.run(5);
    // Player 2 starts late.
    cable.add(rom.boot()?);
    cable[1].hold(Key::RIGHT);
    cable.run(100);
    cable.set_noise(Noise { seed: 7, corrupt: 0.001, drop: 0.001 });
    cable.run(60);
    cable.unplug(2);
    cable.run(60);
    assert!(cable[0].logs().iter().any(|log| log.text == "lost 2"));
    Ok(())
}
