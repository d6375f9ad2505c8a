//! Running other programs.

use anyhow::{Context, Result, bail, ensure};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Runs a command on our own terminal and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}

/// Runs a command and returns all that it printed.
pub fn output(command: Command, limit: Duration) -> Result<String> {
    let mut text = String::new();
    let result = Watched::start(command, limit)?.finish(|line| text.extend([line, "\n"]));
    match result {
        Ok(()) => Ok(text),
        Err(error) => bail!("{error}\n{}", text.trim_end()),
    }
}

/// A process with a time limit, whose two output streams are read as one. Dropping it kills it.
pub struct Watched {
    child: Child,
    lines: Receiver<String>,
    limit: Duration,
    started: Instant,
}

impl Watched {
    /// Starts the process and its clock.
    pub fn start(mut command: Command, limit: Duration) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let child = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
        // Bounded, so that a process that prints without end waits for us.
        let (sender, lines) = mpsc::sync_channel(1024);
        std::thread::spawn(move || {
            BufReader::new(reader)
                .split(b'\n')
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
        });
        Ok(Self { child, lines, limit, started: Instant::now() })
    }

    /// Grants the whole time limit again.
    pub fn restart_clock(&mut self) {
        self.started = Instant::now();
    }

    /// Cuts the time that is left to `grace` at most.
    pub fn end_within(&mut self, grace: Duration) {
        self.limit = self.limit.min(self.started.elapsed() + grace);
    }

    /// The next line, or `None` after a successful exit. A time-out or another exit is an error.
    pub fn next_line(&mut self) -> Result<Option<String>> {
        while let Some(left) = self.limit.checked_sub(self.started.elapsed()) {
            match self.lines.recv_timeout(left) {
                Ok(line) => return Ok(Some(line)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => match self.child.try_wait()? {
                    Some(status) if status.success() => return Ok(None),
                    Some(status) => bail!("the process failed ({status})"),
                    None => std::thread::sleep(Duration::from_millis(2)),
                },
            }
        }
        bail!("timed out after {} s", self.limit.as_secs())
    }

    /// Hands over each line until the process ends.
    pub fn finish(mut self, mut on_line: impl FnMut(&str)) -> Result<()> {
        while let Some(line) = self.next_line()? {
            on_line(&line);
        }
        Ok(())
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        // Both fail only if the process is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
