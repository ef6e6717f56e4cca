//! Starting the child process that holds a core, talking to it, and saying how it ended.

use std::io::{self, BufReader, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::host::{HUNG, PATIENCE_SECONDS};
use super::link::Remote;
use super::saved::Difference;
use super::wire::{self, About, Open, Ran, Request, Run};
use crate::machine::Region;

/// The hidden command that runs [`super::serve`].
pub(crate) const COMMAND: &str = "libretro-host";

/// Where a core may look for a place to write.
const HOMES: [&str; 10] = [
    "HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "TMPDIR",
    "TEMP",
    "TMP",
];

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Says that this program has [`COMMAND`]. Another that uses the library runs the `hangtime` on its `PATH`.
pub(crate) fn host_in_this_program() {
    if let Ok(program) = std::env::current_exe() {
        _ = PROGRAM.set(program);
    }
}

pub(super) struct Child {
    process: process::Child,
    requests: PipeWriter,
    replies: BufReader<PipeReader>,
    /// Its working folder and home, which is deleted with it.
    folder: TempDir,
}

impl Child {
    /// Errors, here and below, are clauses about the core.
    pub(super) fn open(core: &Path, region: Option<Region>) -> Result<(Child, About), String> {
        let mut child = Child::spawn()
            .map_err(|cause| format!("`hangtime` couldn't be started to run it: {cause}"))?;
        let about = child.ask(&Open {
            core: core.into(),
            folder: child.folder.path().into(),
            region,
        })?;
        Ok((child, about))
    }

    fn spawn() -> io::Result<Child> {
        let folder = tempfile::Builder::new()
            .prefix("hangtime-core-")
            .tempdir()?;
        let program = PROGRAM
            .get()
            .map_or(Path::new("hangtime"), PathBuf::as_path);
        let (requests_there, requests) = io::pipe()?;
        let (replies, replies_there) = io::pipe()?;
        let mut command = Command::new(program);
        // The pipes are crossed: the child reads from its standard output. Cores print, and on Windows each C runtime
        // keeps its own copy of that handle, which we can't redirect. A write to a pipe's reading end just fails.
        command
            .arg(COMMAND)
            .current_dir(folder.path())
            .envs(HOMES.map(|name| (name, folder.path())))
            .stdin(replies_there)
            .stdout(requests_there)
            .stderr(Stdio::null());
        shield_from_ctrl_c(&mut command);
        let process = command.spawn()?;
        Ok(Child {
            process,
            requests,
            replies: BufReader::with_capacity(1 << 16, replies),
            folder,
        })
    }

    pub(super) fn ask<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
    ) -> Result<T, String> {
        let reply =
            wire::send(&mut self.requests, request).and_then(|()| wire::receive(&mut self.replies));
        reply.unwrap_or_else(|_| match self.end() {
            _ if self.folder.path().join(HUNG).exists() => {
                Err(format!("it hung for {PATIENCE_SECONDS} seconds"))
            }
            Ok(status) => Err(format!("it crashed ({status})")),
            Err(_) => Err("it crashed".into()),
        })
    }

    fn end(&mut self) -> io::Result<process::ExitStatus> {
        _ = self.process.kill();
        self.process.wait()
    }
}

/// The child then outlives an interrupted parent for long enough to delete its folder.
#[cfg(unix)]
fn shield_from_ctrl_c(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(windows)]
fn shield_from_ctrl_c(command: &mut Command) {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.end();
    }
}

impl Remote for Child {
    fn run(&mut self, run: Run) -> Result<Ran, String> {
        self.ask(&Request::Run(run))
    }

    fn save(&mut self) -> Result<Difference, String> {
        self.ask(&Request::Save)
    }
}
