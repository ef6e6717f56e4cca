//! The child process: it holds one core, and answers requests until its input ends.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use filedescriptor::{FileDescriptor, StdioDescriptor};
use libretro_sys::{MEMORY_SAVE_RAM, MEMORY_SYSTEM_RAM};

use super::changes::{Changes, Ram};
use super::core::{Core, shared};
use super::mgba;
use super::saved::Difference;
use super::sprites::{self, Table};
use super::wire::{self, Load, Open, Ran, Request, Run};
use crate::machine::System;

/// A frame takes a few milliseconds, and loading a ROM under a second.
pub(super) const PATIENCE_SECONDS: u64 = 10;
/// The file that tells a hang from a crash.
pub(super) const HUNG: &str = "hung";

/// Odd while the core is at work.
static TURNS: AtomicU64 = AtomicU64::new(0);

/// Counts its own naps and not the clock, so that a suspended run isn't taken for a hang.
fn watch() {
    let (mut last, mut naps) = (0, 0);
    while naps < PATIENCE_SECONDS {
        std::thread::sleep(Duration::from_secs(1));
        let turn = TURNS.load(Ordering::Relaxed);
        (last, naps) = (
            turn,
            if turn == last && turn % 2 == 1 {
                naps + 1
            } else {
                0
            },
        );
    }
    _ = std::fs::write(HUNG, "");
    std::process::abort();
}

fn watched<T>(work: impl FnOnce() -> T) -> T {
    TURNS.fetch_add(1, Ordering::Relaxed);
    let outcome = work();
    TURNS.fetch_add(1, Ordering::Relaxed);
    outcome
}

/// Runs until the parent goes. [`super::child`] says why requests come by standard output.
pub(crate) fn serve() -> io::Result<()> {
    let take = |stream| FileDescriptor::redirect_stdio(&io::stderr(), stream);
    let mut requests = BufReader::new(take(StdioDescriptor::Stdout).map_err(io::Error::other)?);
    let mut replies = take(StdioDescriptor::Stdin).map_err(io::Error::other)?;
    std::thread::spawn(watch);

    let open: Open = wire::receive(&mut requests)?;
    let outcome = answer(&open, &mut requests, &mut replies);
    // A parent that was interrupted couldn't delete it. Windows won't delete a working folder.
    std::env::set_current_dir("..")?;
    std::fs::remove_dir_all(&open.folder)?;
    outcome
}

fn answer(open: &Open, requests: &mut impl Read, replies: &mut impl Write) -> io::Result<()> {
    shared().settings.region = open.region;
    let opened = watched(|| Core::open(&open.core, &open.folder));
    wire::send(replies, &opened.as_ref().map(|(_, about)| about))?;
    let Ok((core, about)) = opened else {
        return Ok(());
    };

    let load: Load = wire::receive(requests)?;
    let mut host = Host {
        core,
        system: load.system,
        is_mgba_game_boy: about.name == "mGBA"
            && matches!(load.system, System::GameBoy | System::GameBoyColor),
        held: Vec::new(),
        spare: Vec::new(),
        sent: vec![Default::default(); load.system.facts().memory.len()],
    };
    let loaded = watched(|| host.load(load, &open.folder, about.needs_file));
    wire::send(replies, &loaded)?;
    loop {
        match wire::receive(requests)? {
            Request::Run(run) => wire::send(replies, &watched(|| host.run(run)))?,
            Request::Save => wire::send(replies, &watched(|| host.save()))?,
        }
    }
}

struct Host {
    core: Core,
    system: System,
    is_mgba_game_boy: bool,
    /// The last state that was saved or loaded.
    held: Vec<u8>,
    /// What the core saves into.
    spare: Vec<u8>,
    /// Each region as of the last reply.
    sent: Ram,
}

impl Host {
    /// Returns the frame rate and the first frame. The ROM is on disk only while a core that needs a file reads it.
    fn load(&mut self, load: Load, folder: &Path, needs_file: bool) -> Result<(f64, Ran), String> {
        let path = folder.join("game").with_extension(&load.extension);
        if needs_file {
            std::fs::write(&path, &load.rom)
                .map_err(|cause| format!("the ROM couldn't be copied for it: {cause}"))?;
        }
        let rate = self.core.load(&path, load.rom);
        // If this fails because the core keeps the file open, it goes with the folder.
        _ = std::fs::remove_file(&path);
        let rate = rate?;
        for (byte, value) in self.region(0)?.iter_mut().zip(load.ram) {
            *byte = value;
        }
        Ok((rate, self.run(Run::default())?))
    }

    fn save(&mut self) -> Result<Difference, String> {
        self.save_to_spare()?;
        std::mem::swap(&mut self.held, &mut self.spare);
        Ok(Difference::between(&self.spare, &self.held))
    }

    fn save_to_spare(&mut self) -> Result<(), String> {
        self.core.save(&mut self.spare)?;
        if self.is_mgba_game_boy {
            mgba::hide_cartridge_ram(&mut self.spare);
            mgba::put_off_sound(&mut self.spare);
        }
        Ok(())
    }

    fn run(&mut self, request: Run) -> Result<Ran, String> {
        let undrawn = shared().settings.plan_frame(request.wants_video);
        // The game is set aside while the core runs frames that are only waited out.
        if undrawn > 0 && request.load.is_none() {
            self.save_to_spare()?;
        }
        for _ in 0..undrawn {
            self.core.run()?;
        }
        let state = match &request.load {
            Some(difference) => {
                difference.apply(&mut self.held);
                Some(&mut self.held)
            }
            None => (undrawn > 0).then_some(&mut self.spare),
        };
        if let Some(state) = state {
            self.core.restore(state)?;
            if self.is_mgba_game_boy
                && let Some(range) = mgba::hide_cartridge_ram(state)
            {
                let lent = self.core.memory(None, Some(MEMORY_SAVE_RAM))?;
                let length = lent.len().min(range.len());
                lent[..length].copy_from_slice(&state[range][..length]);
            }
        }
        if request.step.reset {
            self.core.reset()?;
        }
        let swap = self.swap();
        for (region, offset, value) in request.step.writes {
            if let Some(byte) = self.region(region)?.get_mut(offset ^ swap) {
                *byte = value;
            }
        }
        {
            let mut shared = shared();
            (shared.pads, shared.wants_video) = (request.step.pads, request.wants_video);
        }
        self.core.run()?;
        let pixels = request.wants_video.then(|| shared().pixels.clone());
        Ok(Ran {
            pixels,
            table: self.table(),
            changes: self.changes()?,
        })
    }

    fn table(&mut self) -> Option<Table> {
        let [registers, objects] = sprites::addresses(self.system)?;
        let registers = self.core.memory(Some(registers), None).ok()?.to_vec();
        Table::read(
            self.system,
            &registers,
            self.core.memory(Some(objects), None).ok()?,
        )
    }

    /// Mega Drive cores keep the 68000's words in the host's byte order.
    fn swap(&self) -> usize {
        usize::from(self.system == System::MegaDrive)
    }

    /// One of the console's regions: by the core's maps where they have it, and else by its kind.
    fn region(&mut self, region: usize) -> Result<&mut [u8], String> {
        let start = self.system.facts().memory[region] as usize;
        let (address, kind, most) = match (self.system, start) {
            (System::Nes, 0) => (None, Some(MEMORY_SYSTEM_RAM), 0x800),
            (System::Nes | System::GameBoy | System::GameBoyColor, 0x6000 | 0xA000) => {
                (Some(start), Some(MEMORY_SAVE_RAM), 0x2000)
            }
            (System::Snes, 0x70_0000) => (None, Some(MEMORY_SAVE_RAM), 0x2_0000),
            (System::Snes | System::MegaDrive, _) => (None, Some(MEMORY_SYSTEM_RAM), 0x2_0000),
            (_, 0xC000) => (
                Some(start),
                Some(MEMORY_SYSTEM_RAM),
                if self.core.has_maps() { 0x1000 } else { 0x2000 },
            ),
            (_, 0x0200_0000) => (Some(start), Some(MEMORY_SYSTEM_RAM), 0x4_0000),
            _ => (Some(start), None, 0x8000),
        };
        let memory = self.core.memory(address, kind)?;
        let length = memory.len().min(most);
        Ok(&mut memory[..length])
    }

    fn changes(&mut self) -> Result<Vec<Changes>, String> {
        let mut all = Vec::new();
        for region in 0..self.sent.len() {
            let mut sent = std::mem::take(&mut self.sent[region]);
            let mut changes = Changes::between(&sent, self.region(region)?);
            changes.apply(&mut sent);
            self.sent[region] = sent;
            if self.swap() == 1 {
                changes.swap_bytes();
            }
            all.push(changes);
        }
        Ok(all)
    }
}
