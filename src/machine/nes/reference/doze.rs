//! Saves the reference core the work that a game can't observe, and changes nothing that it can.
//!
//! Between two instructions that reach the PPU, the PPU *dozes*: its clock is held, and it then catches up, a whole
//! line at a time where no flag can change. Meanwhile a loop that only waits is counted instead of run. All that the
//! game reads is still worked out by `tetanes-core`.

use tetanes_core::apu::Apu;
use tetanes_core::bus::Bus;
use tetanes_core::cpu::instr::{AddrMode, Instr};
use tetanes_core::cpu::{Cpu, IrqFlags, Status};
use tetanes_core::mapper::MapperOps;
use tetanes_core::ppu::{Ppu, cycle, scanline};

const DOTS_PER_LINE: u32 = cycle::END as u32 + 1;
/// A PPU whose clock says this is ahead of any CPU, and waits.
const HELD: u32 = u32::MAX / 2;
const SPRITES_PER_LINE: usize = 8;

/// What an instruction can do, from least to most.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// It reads memory and sets registers.
    Looks,
    /// It may write RAM, or use the APU or a controller.
    Acts,
    /// It may use the PPU, or switch its banks.
    Ppu,
}

/// The state at the head of a loop.
#[derive(Clone, Copy)]
struct Lap {
    registers: (u16, [u8; 4], Status),
    cycle: u32,
}

pub(super) struct Doze {
    ppu_clock: u32,
    /// When the wanted line begins, on the master clock.
    until: u32,
    last_pc: u16,
    /// Kept while the instructions since have only looked.
    lap: Option<Lap>,
}

impl Doze {
    /// Holds the PPU until `line` at the latest. `None` if the board or the next instruction needs it awake.
    pub(super) fn begin(bus: &mut Bus, line: u16) -> Option<Doze> {
        let is_needed = bus
            .mapper_ops
            .intersects(MapperOps::WATCHES_PPU_BUS | MapperOps::SERVES_CHR_READS)
            || bus.cpu.dma_oam_addr.is_some()
            || bus.ppu.nmi_pending
            || bus
                .cpu
                .irq_flags
                .intersects(IrqFlags::NMI | IrqFlags::PREV_NMI)
            || reach(bus) == Reach::Ppu;
        if is_needed {
            return None;
        }
        let ppu = &mut bus.ppu;
        let dots = u32::from(line - ppu.scanline) * DOTS_PER_LINE - u32::from(ppu.cycle);
        let ppu_clock = std::mem::replace(&mut ppu.master_clock, HELD);
        Some(Doze {
            ppu_clock,
            until: ppu_clock + dots * u32::from(ppu.clock_divider),
            last_pc: 0,
            lap: None,
        })
    }

    /// Whether the next instruction can run with the PPU held. It first skips any laps of a waiting loop.
    pub(super) fn lasts(&mut self, bus: &mut Bus) -> bool {
        if bus.cpu.master_clock > self.until {
            return false;
        }
        let cpu = &bus.cpu;
        if cpu.pc <= std::mem::replace(&mut self.last_pc, cpu.pc) {
            let registers = (cpu.pc, [cpu.acc, cpu.x, cpu.y, cpu.sp], cpu.status);
            if let Some(lap) = self
                .lap
                .filter(|lap| lap.registers == registers && is_undisturbed(bus))
            {
                self.skip_laps(bus, bus.cpu.cycle.wrapping_sub(lap.cycle));
            }
            self.lap = Some(Lap {
                registers,
                cycle: bus.cpu.cycle,
            });
        }
        let reach = reach(bus);
        if reach != Reach::Looks || self.lap.is_some() && !is_undisturbed(bus) {
            self.lap = None;
        }
        reach != Reach::Ppu
    }

    fn skip_laps(&self, bus: &mut Bus, period: u32) {
        let divider = u32::from(bus.cpu.start_cycles + bus.cpu.end_cycles);
        let cycles = (self.until - bus.cpu.master_clock) / (period * divider) * period;
        bus.cpu.master_clock += cycles * divider;
        bus.cpu.cycle = bus.cpu.cycle.wrapping_add(cycles);
        let mut left = cycles;
        while left > 0 {
            let quiet = quiet_cycles(bus).min(left - 1);
            bus.apu.master_clock += quiet;
            bus.apu.cpu_cycle = bus.apu.cpu_cycle.wrapping_add(quiet);
            bus.cpu_clock();
            left -= quiet + 1;
        }
    }

    /// Brings the PPU up to the CPU.
    pub(super) fn end(self, bus: &mut Bus) {
        bus.ppu.master_clock = self.ppu_clock;
        let (now, divider) = (
            bus.cpu.master_clock.saturating_sub(1),
            u32::from(bus.ppu.clock_divider),
        );
        loop {
            let line_end = bus.ppu.master_clock + u32::from(cycle::END - bus.ppu.cycle) * divider;
            if line_end + divider > now {
                return bus.ppu_clock_to(now);
            }
            if is_uneventful(&bus.ppu) {
                finish_line(&mut bus.ppu);
                bus.ppu.master_clock = line_end;
            }
            bus.ppu_clock_to(line_end + divider);
        }
    }
}

/// Keeps the waveforms from stepping for over a frame. Only the sound depends on them.
pub(super) fn hold_waveforms(apu: &mut Apu) {
    apu.pulse1.timer.counter = u16::MAX;
    apu.pulse2.timer.counter = u16::MAX;
    apu.triangle.timer.counter = u16::MAX;
    apu.noise.timer.counter = u16::MAX;
}

/// For how long the board does nothing and the APU only counts, given that no sample is playing.
fn quiet_cycles(bus: &Bus) -> u32 {
    let (apu, frames) = (&bus.apu, &bus.apu.frame_counter);
    let is_busy = bus
        .mapper_ops
        .intersects(MapperOps::CLOCKED | MapperOps::AUDIO)
        || apu.should_clock
        || apu.dmc.should_clock
        || apu.dmc.init > 0
        || frames.block_counter > 0
        || frames.write_buffer.is_some();
    let to_step =
        frames.step_cycles[frames.step].saturating_sub(frames.cycle + apu.master_clock - apu.clock);
    // The APU acts one cycle ahead of each.
    if is_busy {
        0
    } else {
        to_step
            .min(Apu::CYCLE_SIZE - apu.master_clock)
            .saturating_sub(2)
    }
}

/// Neither an interrupt nor a sample fetch can come.
fn is_undisturbed(bus: &Bus) -> bool {
    let (dmc, frames) = (&bus.apu.dmc, &bus.apu.frame_counter);
    let has_no_source = || {
        frames.inhibit_irq && !bus.apu.irq_pending() && !bus.mapper_ops.intersects(MapperOps::IRQ)
    };
    bus.cpu.irq_flags.is_empty()
        && dmc.bytes_remaining == 0
        && !dmc.dma_pending
        && !bus
            .mapper_ops
            .intersects(MapperOps::DMA | MapperOps::SERVES_PRG_READS)
        && (bus.cpu.status.contains(Status::I) || has_no_source())
}

/// Of the next instruction.
fn reach(bus: &Bus) -> Reach {
    use AddrMode::*;
    use Instr::*;
    let cpu = &bus.cpu;
    if (0x1FF0..0x6000).contains(&cpu.pc) || bus.mapper_ops.intersects(MapperOps::SERVES_PRG_READS)
    {
        return Reach::Ppu;
    }
    let byte = |offset: u16| bus.peek(cpu.pc.wrapping_add(offset));
    let word = || u16::from_le_bytes([byte(1), byte(2)]);
    let pointer =
        |at: u8| u16::from_le_bytes([at, at.wrapping_add(1)].map(|at| bus.wram[usize::from(at)]));
    let next = &Cpu::INSTR_REF[usize::from(byte(0))];
    let looks = matches!(
        next.instr,
        LDA | LDX | LDY | CMP | CPX | CPY | BIT | AND | ORA | EOR | NOP | JMP
    );
    let in_memory = if looks { Reach::Looks } else { Reach::Acts };
    let (base, index) = match next.addr_mode {
        REL => return Reach::Looks,
        ACC | IMP | IMM | ZP0 | ZPX | ZPY => return in_memory,
        OTH => {
            return if next.opcode == Cpu::JSR {
                Reach::Acts
            } else {
                Reach::Ppu
            };
        }
        ABS | IND => (word(), 0),
        ABX | ABXW => (word(), cpu.x),
        ABY | ABYW => (word(), cpu.y),
        IDX => (pointer(byte(1).wrapping_add(cpu.x)), 0),
        IDY | IDYW => (pointer(byte(1)), cpu.y),
    };
    // An index that crosses a page first reads the base's page.
    match (base, base.wrapping_add(index.into())) {
        (0x2000..0x4000, _) | (_, 0x2000..0x4000 | 0x4014) => Reach::Ppu,
        (_, 0x4020..) if !looks => Reach::Ppu,
        (0x4000..0x6000, _) | (_, 0x4000..0x6000) => Reach::Acts,
        _ => in_memory,
    }
}

/// The rest of this line sets no flag, and prepares nothing for a line that may.
fn is_uneventful(ppu: &Ppu) -> bool {
    if ppu.mask_pending_rendering_update
        || ppu.scroll.delay_v_cycles > 0
        || ppu.scanline >= scanline::VISIBLE_END
    {
        return false;
    }
    // A sprite is fetched on the line before each that shows it.
    let is_near = |y: u8| ppu.scanline.wrapping_sub(y.into()) <= ppu.ctrl_spr_height;
    let is_on_line =
        |entry: &&[u8]| ppu.scanline.wrapping_sub(entry[0].into()) < ppu.ctrl_spr_height;
    let may_hit = !ppu.status_spr_zero_hit && (is_near(ppu.oamdata[0]) || ppu.spr_zero_visible);
    let may_overflow = || {
        !ppu.status_spr_overflow
            && ppu.oamdata.chunks_exact(4).filter(is_on_line).count() >= SPRITES_PER_LINE
    };
    let is_unbegun = ppu.cycle < cycle::SPR_EVAL_START && ppu.oamaddr == 0;
    !may_hit && (!ppu.mask_rendering_enabled || is_unbegun && !may_overflow())
}

/// What an uneventful line leaves behind: <https://www.nesdev.org/wiki/PPU_scrolling>.
fn finish_line(ppu: &mut Ppu) {
    ppu.cycle = cycle::END;
    if ppu.mask_rendering_enabled {
        ppu.scroll.increment_y();
        ppu.scroll.copy_x();
        // The next line's first two tiles.
        ppu.scroll.increment_x();
        ppu.scroll.increment_x();
        (ppu.open_bus, ppu.spr_count, ppu.spr_zero_visible) = (0, 0, false);
    }
}
