//! The pipe to the headless runner. `runner/common.c` describes the messages.

mod build;
mod compiler;

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use crate::Error;

/// Builds the headless runner now, if that is needed, and not at the first boot.
///
/// # Errors
///
/// If it cannot be built. The message says what to install.
pub fn prepare() -> Result<(), Error> {
    build::runner().map(drop)
}

#[derive(Clone, Copy)]
pub enum Request {
    Boot,
    Frame,
    Picture,
    Read,
    Write,
    Save,
    Profile,
    CartridgeInterrupt,
    SetClock,
    Motor,
    Stretch,
    Replay,
}

pub enum Event {
    Log(Body),
    Fault(Body),
}

/// A message from the runner, read from the front.
pub struct Body {
    bytes: Vec<u8>,
    read: usize,
}

impl Body {
    pub fn word(&mut self) -> u32 {
        let word = *self.rest().first_chunk().expect("the runner sends whole messages");
        self.read += 4;
        u32::from_ne_bytes(word)
    }

    pub fn backtrace(&mut self) -> Vec<u32> {
        (0..self.word()).map(|_| self.word()).collect()
    }

    pub fn rest(&self) -> &[u8] {
        &self.bytes[self.read..]
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.rest()).into()
    }
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

/// Processes between boots. Each ends when this program does, since its input closes.
static SPARE: Mutex<Vec<Process>> = Mutex::new(Vec::new());

/// The use of one process, for as long as it works.
pub struct Runner(Option<Process>);

impl Runner {
    pub fn start() -> Result<Self, Error> {
        if let Some(process) = SPARE.lock().ok().and_then(|mut spare| spare.pop()) {
            return Ok(Self(Some(process)));
        }
        let path = build::runner()?;
        // mGBA turns the clock's time into local time.
        let child = Command::new(path)
            .env("TZ", "UTC0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut child = child.map_err(|reason| Error::file(path, reason))?;
        let input = child.stdin.take().expect("it is piped");
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self(Some(Process { child, input, output })))
    }

    /// Sends `words` and then `data`. Returns the answer, and what happened on the way to it.
    pub fn ask(
        &mut self,
        request: Request,
        words: &[u32],
        data: &[&[u8]],
    ) -> Result<(Body, Vec<Event>), Error> {
        let stopped = |how| Error::Runner(format!("the headless runner stopped: {how}"));
        let mut process = self.0.take().ok_or_else(|| stopped("see the earlier error".into()))?;
        match process.send(request, words, data).and_then(|()| process.receive()) {
            Ok(answer) => {
                self.0 = Some(process);
                Ok(answer)
            }
            Err(error) => {
                drop((process.input, process.output));
                Err(stopped(process.child.wait().map_or(error.to_string(), |it| it.to_string())))
            }
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if let Ok(mut spare) = SPARE.lock() {
            spare.extend(self.0.take());
        }
    }
}

impl Process {
    fn send(&mut self, request: Request, words: &[u32], data: &[&[u8]]) -> io::Result<()> {
        let length = size_of_val(words) + data.iter().map(|part| part.len()).sum::<usize>();
        let head = [&[request as u32, length as u32], words].concat();
        self.input.write_all(bytemuck::cast_slice(&head))?;
        data.iter().try_for_each(|part| self.input.write_all(part))
    }

    fn receive(&mut self) -> io::Result<(Body, Vec<Event>)> {
        let mut events = Vec::new();
        loop {
            let mut head = [0_u32; 2];
            self.output.read_exact(bytemuck::bytes_of_mut(&mut head))?;
            let mut body = Body { bytes: vec![0; head[1] as usize], read: 0 };
            self.output.read_exact(&mut body.bytes)?;
            match head[0] {
                0 => return Ok((body, events)),
                1 => events.push(Event::Log(body)),
                _ => events.push(Event::Fault(body)),
            }
        }
    }
}
