//! The user's C compiler, with the flags that each family of compilers takes.

use std::path::Path;
use std::process::Command;
use std::{env, io};

use crate::Error;

pub struct Compiler(cc::Tool);

impl Compiler {
    /// The one that `CC` names, or else the system's, with `CFLAGS`. It may write to `scratch`.
    pub fn find(scratch: &Path) -> io::Result<Self> {
        let mut build = cc::Build::new();
        build.target(env!("RUNNER_TARGET")).host(env!("RUNNER_TARGET")).out_dir(scratch);
        build.opt_level(2).debug(false).warnings(false).shell_escaped_flags(true);
        // This is no build script, so cargo is not listening.
        build.cargo_metadata(false).cargo_warnings(false).inherit_rustflags(false);
        build.try_get_compiler().map(Self).map_err(io::Error::other)
    }

    /// The source with its headers expanded.
    pub fn preprocess(&self, source: &Path) -> io::Result<Vec<u8>> {
        run(self.0.to_command().arg("-E").arg(source))
    }

    /// Makes `program` from `source`, `LDFLAGS` and libmgba.
    pub fn link(&self, source: &Path, program: &Path) -> io::Result<()> {
        let mut command = self.0.to_command();
        command.arg(source);
        if self.0.is_like_msvc() {
            command.args(["-std:c17", "-Fe:"]).arg(program);
            command.arg("-Fo:").arg(program.with_added_extension("obj"));
            command.arg("-link").args(linker_flags()?).arg("mgba.lib");
        } else {
            command.arg("-o").arg(program).args(linker_flags()?).arg("-lmgba");
        }
        run(&mut command).map(drop)
    }
}

/// `LDFLAGS`, split as a shell would.
pub fn linker_flags() -> io::Result<Vec<String>> {
    shlex::split(&env::var("LDFLAGS").unwrap_or_default())
        .ok_or_else(|| io::Error::other("LDFLAGS has a quote that is not closed"))
}

fn run(compiler: &mut Command) -> io::Result<Vec<u8>> {
    let output = compiler.output();
    let program = Path::new(compiler.get_program());
    let output = output.map_err(|error| io::Error::other(Error::file(program, error)))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    // Microsoft's compiler reports on standard output.
    let report = if output.stderr.is_empty() { output.stdout } else { output.stderr };
    Err(io::Error::other(String::from_utf8_lossy(&report).trim_end()))
}
