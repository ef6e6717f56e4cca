//! The quick way to run the CPU. An *action* is a function that runs one to four instructions and calls the next action.
//!
//! Most of an interpreter's time goes into jumps whose target the host can't predict. The optimiser turns each of these
//! calls into a jump of its own, which is easier to predict than the one jump of a loop around a `match`, and an action
//! of several instructions saves the jumps between them.

use super::operations::Running;
use super::sequences::{ACTIONS, Action, FAR, Form, LONGEST_SEQUENCE, NONE};
use super::{Bus, Cpu, Pages, opcode};
use crate::machine::nes::fast::LONGEST_INSTRUCTION;
use crate::machine::nes::fast::program::{PAGE, Page};

/// The last three arguments are the page that the CPU is in, its `pc`, and its `cycle`, which counts up to 0. They stay
/// in the host's registers. Until the chain of calls ends, the `Cpu`'s own `cycle` is the time that 0 stands for.
pub(super) type Function = for<'a> fn(&mut Cpu, &mut Bus, &'a Pages<'a>, &'a Page, u16, u64);

impl Cpu {
    /// The time is checked only between actions, so an instruction may begin this many cycles after it has run out.
    pub(crate) const OVERRUN: u64 = (LONGEST_SEQUENCE as u64 - 1) * LONGEST_INSTRUCTION;

    /// Runs actions for at least `cycles`. False if it stopped sooner, before an instruction that needs [`Cpu::step`] or
    /// after one that cleared the deadline.
    ///
    /// Each action may take a frame of the stack, so `cycles` is limited.
    #[inline(always)]
    pub(crate) fn run(&mut self, bus: &mut Bus, pages: &Pages, cycles: u64) -> bool {
        let (page, end) = (pages.page(self.pc), self.cycle + cycles);
        let action = page.action(usize::from(self.pc) % PAGE);
        self.cycle = end;
        function(action)(self, bus, pages, page, self.pc, cycles.wrapping_neg());
        self.cycle >= end
    }

    /// Runs actions until the CPU is back where it is now. False if it had to stop elsewhere, or at cycle `end`.
    pub(crate) fn come_back(&mut self, bus: &mut Bus, pages: &Pages, end: u64) -> bool {
        let pc = self.pc;
        if !self.run(bus, pages, 1) || self.cycle >= end.min(bus.deadline) {
            return false;
        }
        let (page, place) = (pages.page(pc), usize::from(pc) % PAGE);
        page.stopping_at(place, || self.run(bus, pages, end - self.cycle));
        self.pc == pc
    }
}

#[inline(always)]
fn function(action: Action) -> Function {
    ACTIONS[usize::from(action) % ACTIONS.len()]
}

/// The action at each place that the CPU hasn't reached before.
pub(super) fn decode<'a>(
    cpu: &mut Cpu,
    bus: &mut Bus,
    pages: &'a Pages<'a>,
    page: &'a Page,
    pc: u16,
    cycle: u64,
) {
    function(page.decode(usize::from(pc) % PAGE))(cpu, bus, pages, page, pc, cycle);
}

/// Ends the chain of calls.
#[cold]
#[inline(never)]
pub(super) fn stop<'a>(
    cpu: &mut Cpu,
    _: &mut Bus,
    _: &'a Pages<'a>,
    _: &'a Page,
    pc: u16,
    cycle: u64,
) {
    (cpu.pc, cpu.cycle) = (pc, cpu.cycle.wrapping_add(cycle));
}

/// Runs instructions of these forms, up to the first that is [`NONE`] or a branch that is taken.
pub(super) fn act<'a, const A: Form, const B: Form, const C: Form, const D: Form>(
    cpu: &mut Cpu,
    bus: &mut Bus,
    pages: &'a Pages<'a>,
    page: &'a Page,
    pc: u16,
    cycle: u64,
) {
    let mut running = Running::<true>::new(cpu, bus, pages, page, pc, cycle);
    if const { matches!(A as u8, opcode::DEX | opcode::DEY) && B as u8 == opcode::BNE } {
        running.skip_countdown(A as u8, B & FAR != 0);
    }
    // A macro, so that each way out has a jump of its own.
    macro_rules! run {
        ($form:ident) => {
            if const { $form != NONE } {
                running.is_near = $form & FAR == 0;
                if running
                    .execute_known::<$form>(page.operand(running.place))
                    .is_none()
                {
                    return running.go_to(const { after_declining($form) });
                } else if running.has_jumped {
                    return running.go_on();
                }
            }
        };
    }
    run!(A);
    run!(B);
    run!(C);
    run!(D);
    running.go_on();
}

/// The usual ways to reach a device needn't end the chain of calls.
const fn after_declining(form: Form) -> Function {
    match form as u8 {
        // BIT and LDA
        0x2C => reach_device::<0x2C>,
        0xAD => reach_device::<0xAD>,
        // STY, STA, STX, and STA with an index
        0x8C => reach_device::<0x8C>,
        0x8D => reach_device::<0x8D>,
        0x8E => reach_device::<0x8E>,
        0x99 => reach_device::<0x99>,
        0x9D => reach_device::<0x9D>,
        _ => stop,
    }
}

/// Runs one instruction on the true clock, which devices go by.
#[inline(never)]
fn reach_device<'a, const FORM: Form>(
    cpu: &mut Cpu,
    bus: &mut Bus,
    pages: &'a Pages<'a>,
    page: &'a Page,
    pc: u16,
    cycle: u64,
) {
    let end = cpu.cycle;
    let mut running = Running::<false>::new(cpu, bus, pages, page, pc, end.wrapping_add(cycle));
    running.execute_known::<FORM>(page.operand(running.place));
    running.cycle = running.cycle.wrapping_sub(end);
    if running.bus.deadline == 0 {
        running.go_to(stop);
    } else {
        running.go_on();
    }
}

impl<const QUICK: bool> Running<'_, '_, QUICK> {
    #[inline(always)]
    fn go_on(self) {
        if self.cycle.cast_signed() < 0 {
            let next = function(self.page.action(self.place));
            self.go_to(next);
        } else {
            self.go_to(stop);
        }
    }

    #[inline(always)]
    fn go_to(self, next: Function) {
        next(
            self.cpu, self.bus, self.pages, self.page, self.pc, self.cycle,
        );
    }

    /// If this DEX or DEY and its BNE are a loop of their own, a delay, counts all but the last turn that there is time for.
    #[inline(always)]
    fn skip_countdown(&mut self, code: u8, crosses_a_page: bool) {
        const BACK_TO_THE_COUNT: u8 = -3i8 as u8;
        if self.page.operand(self.place + 1) as u8 != BACK_TO_THE_COUNT {
            return;
        }
        let turn = 5 + u64::from(crosses_a_page);
        let counter = if code == opcode::DEX {
            &mut self.cpu.x
        } else {
            &mut self.cpu.y
        };
        let time = self.cycle.wrapping_neg() - 1;
        let turns = (time / turn).min(counter.wrapping_sub(1).into());
        *counter = counter.wrapping_sub(turns as u8);
        self.advance(0, turns * turn);
    }
}
