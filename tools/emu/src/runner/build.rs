//! Builds the runner against the installed libmgba, whose struct layouts depend on its build flags.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs, thread};

use crate::Error;

const SOURCE: &str = concat!(
    include_str!("../../runner/common.c"),
    include_str!("../../runner/calls.c"),
    include_str!("../../runner/checks.c"),
    include_str!("../../runner/cycles.c"),
    include_str!("../../runner/main.c"),
);

/// The runner's path. It is built if the cache has none for these headers.
pub fn runner() -> Result<&'static Path, Error> {
    static RUNNER: LazyLock<Result<PathBuf, io::Error>> = LazyLock::new(build);
    RUNNER.as_deref().map_err(|reason| {
        Error::Runner(format!(
            "cannot build the headless runner: {reason}\n\
             Tests, `vblank shot` and `vblank profile` need a C compiler and libmgba 0.10 with its \
             headers. On Debian and Ubuntu, run `sudo apt install gcc libmgba-dev`. Elsewhere, \
             build mGBA 0.10 from source, and name its folders in CFLAGS (-I) and LDFLAGS (-L)."
        ))
    })
}

fn build() -> io::Result<PathBuf> {
    // Hashing the source with its headers expanded notices a changed libmgba.
    let mut hasher = DefaultHasher::new();
    (compile(compiler().arg("-E"))?, flags("LDFLAGS")).hash(&mut hasher);

    let cache = dirs::cache_dir().ok_or_else(|| io::Error::other("there is no cache folder"))?;
    let folder = cache.join("vblank");
    let runner = folder.join(format!("runner-{:016x}", hasher.finish()));
    if !runner.exists() {
        fs::create_dir_all(&folder)
            .map_err(|error| io::Error::other(Error::file(&folder, error)))?;
        // Other processes may be doing the same, and none may see half a program.
        let draft = runner.with_extension(process::id().to_string());
        compile(compiler().args(flags("LDFLAGS")).args(["-lmgba", "-o"]).arg(&draft))?;
        fs::rename(draft, &runner)?;
    }
    Ok(runner)
}

fn flags(variable: &str) -> Vec<String> {
    env::var(variable).unwrap_or_default().split_whitespace().map(String::from).collect()
}

fn compiler() -> Command {
    let words = flags("CC");
    let mut command = Command::new(words.first().map_or("cc", String::as_str));
    command.args(words.iter().skip(1)).args(flags("CFLAGS")).args(["-O2", "-x", "c", "-"]);
    command
}

/// Feeds the source to `compiler`, and returns its output.
fn compile(compiler: &mut Command) -> io::Result<Vec<u8>> {
    let child =
        compiler.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let program = Path::new(compiler.get_program());
    let mut child = child.map_err(|error| io::Error::other(Error::file(program, error)))?;
    let mut input = child.stdin.take().expect("it is piped");
    // A compiler that stops reading has failed, and says why below.
    thread::spawn(move || input.write_all(SOURCE.as_bytes()));
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim_end()));
    }
    Ok(output.stdout)
}
