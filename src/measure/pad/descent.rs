//! The way down from the highest jump, under one use of the pad or another. Floats, glides and flutters show in it.

use super::TAP;
use crate::measure::paces::{SLOWER, longest_steady, rounded};
use crate::model::LONGEST_JUMP;
use crate::model::arcs::TILE;
use std::ops::Range;

use crate::explore::leap::{Leap, Until};
use crate::machine::Buttons;
use crate::measure::paces::running_sums;
use crate::measure::{Findings, Session};
use crate::model::{Body, Controls, SlowFall};
use crate::observe::probe::Probe;

/// What the pad does from the top of the jump.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Nothing,
    /// The jump button stays down, for this many more ticks.
    Keep(usize),
    /// These go down after this many ticks, for that many.
    Press(Buttons, usize, usize),
    /// The jump button goes up and down.
    Tap,
}

impl Use {
    pub(super) const THROUGHOUT: usize = LONGEST_JUMP;

    fn buttons(self, jump: Buttons, tick: usize) -> Buttons {
        match self {
            Use::Nothing => Buttons::NONE,
            Use::Keep(ticks) => jump.when(tick < ticks),
            Use::Press(buttons, from, ticks) => buttons.when((from..from + ticks).contains(&tick)),
            Use::Tap => jump.when(tick / TAP % 2 == 1),
        }
    }

    /// The same, let go at this tick.
    pub(super) fn until(self, tick: usize) -> Use {
        match self {
            Use::Keep(_) => Use::Keep(tick),
            Use::Press(buttons, from, _) => Use::Press(buttons, from, tick.saturating_sub(from)),
            other => other,
        }
    }

    pub(super) fn in_words(self, jump: Buttons) -> String {
        match self {
            Use::Nothing => "With the pad released".into(),
            Use::Keep(_) => format!("With {jump} still down"),
            Use::Press(buttons, ..) => format!("With {buttons} pressed in the air and held"),
            Use::Tap => format!("With {jump} tapped in the air"),
        }
    }
}

/// A jump on the tick before it stops rising.
pub(super) struct Top {
    probe: Probe,
    floor: f64,
    pub free: Descent,
}

pub(super) struct Descent {
    /// At the end. Its log starts at the top.
    pub probe: Probe,
    /// How far each tick in the air falls.
    pub drops: Vec<f64>,
    pub lands: bool,
    /// Ticks from the press to the top.
    rise: usize,
}

impl Top {
    /// `None` if the jump doesn't come straight back down.
    pub(super) fn new(from: &Probe) -> Option<Top> {
        let (apex, mut probe) = (
            Leap::new(from, Buttons::NONE, Until::Apex)?.apex,
            from.mark(),
        );
        probe.hold(from.subject.button, apex - 1);
        let free = Descent::new(&probe, from.now().y, Use::Nothing)?;
        free.lands.then(|| Top {
            probe,
            floor: from.now().y,
            free,
        })
    }

    /// `None` if it sends the player up again, as an air jump or an enemy does.
    pub(super) fn descend(&self, pad: Use) -> Option<Descent> {
        Descent::new(&self.probe, self.floor, pad)
    }

    /// The ticks and the speed of a steady fall that is much slower than the free one.
    pub(super) fn slow_fall(&self, descent: &Descent) -> Option<(Range<usize>, f64)> {
        let (span, speed) = longest_steady(&descent.drops, descent.probe.subject.y.is_fine())?;
        let speed = rounded(speed.value);
        let (depth, free) = (
            descent.drops[..span.end].iter().sum::<f64>(),
            running_sums(&self.free.drops),
        );
        let level = free
            .iter()
            .position(|&fallen| fallen >= depth)
            .unwrap_or(free.len() - 1);
        let usual = (free[level] - free[level.checked_sub(TAP)?]) / TAP as f64;
        (speed <= SLOWER * usual).then_some((span, speed))
    }
}

/// Gives the model this slow fall, unless it has one, or its own rule plays `descent` already.
pub(super) fn add_to_the_model(
    session: &Session,
    findings: &mut Findings,
    descent: &Descent,
    slow: SlowFall,
) {
    let Ok(model) = &session.exact.modelled.model else {
        return;
    };
    let (mut body, log) = (Body::new(model), &descent.probe.log);
    (0..descent.rise).for_each(|_| {
        body.tick(Controls {
            jump: true,
            ..Controls::default()
        })
    });
    let top = f64::from(body.height()) - log[0].y;
    let plays = log[1..].iter().all(|tick| {
        body.tick(Controls {
            jump: tick.buttons.has(descent.probe.subject.button),
            ..Controls::default()
        });
        (f64::from(body.height()) - top - tick.y).abs() <= descent.probe.log.slack() + 1.0
    });
    if !plays {
        findings.mechanics.slow_fall.get_or_insert(slow);
    }
}

impl Descent {
    fn new(top: &Probe, floor: f64, pad: Use) -> Option<Descent> {
        let (mut probe, slack) = (top.mark(), top.log.slack());
        let (mut lowest, mut lands) = (top.now().y, false);
        while !lands && probe.ticks() < LONGEST_JUMP {
            let now = probe.tick(pad.buttons(top.subject.button, probe.ticks()));
            lowest = lowest.min(now.y);
            if probe.lost
                || now.y > lowest + 2.0 * slack
                || (now.x - top.now().x).abs() > TILE.into()
            {
                return None;
            }
            lands = probe.log.is_on(floor, probe.ticks());
        }
        // The last is cut short by the floor.
        let mut drops = probe.log.rises(-1.0);
        drops.pop();
        Some(Descent {
            probe,
            drops,
            lands,
            rise: top.ticks(),
        })
    }

    /// The longest run of ticks whose drops all pass `test` beside the first's.
    pub(super) fn longest_run(&self, test: impl Fn(f64, f64) -> bool) -> Range<usize> {
        let run = |from: usize| {
            from..from
                + self.drops[from..]
                    .iter()
                    .take_while(|&&drop| test(self.drops[from], drop))
                    .count()
        };
        (0..self.drops.len())
            .rev()
            .map(run)
            .max_by_key(Range::len)
            .unwrap_or(0..0)
    }
}
