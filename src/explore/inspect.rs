//! What one state offers, found by forking it and pressing things.

use super::motion::{self, Lift};
use super::response;
use super::steering::{Steered, steered};

use crate::machine::{Buttons, Console, Rect};
use crate::model::arcs::{Motion, SAME_PEAK};
use crate::observe::marker::Marker;
use crate::observe::player;
use crate::observe::player::{Miss, Player};
use crate::observe::probe::Probe;
use crate::observe::ram::Coordinate;
use crate::observe::stage::Stage;

/// A jump of this share of the highest is much the same. The likeliest button needs only half of it.
const SAME_HEIGHT: f64 = 0.8;
/// Tried when none of the usual buttons jumps.
const COMBINATIONS: [Buttons; 3] = [
    Buttons::A.and(Buttons::B),
    Buttons::UP.and(Buttons::A),
    Buttons::UP.and(Buttons::B),
];

pub(crate) struct SafeState {
    pub stage: Stage,
    pub player: Player,
    /// The player's height in RAM, if that holds one.
    pub y: Coordinate,
    /// Other buttons that give the same jump.
    pub others: Vec<Buttons>,
    /// Left or Right moves the player.
    pub walks: bool,
}

impl SafeState {
    /// Follows the sprites, and the height in RAM.
    pub(crate) fn probe(&self) -> Probe {
        Probe::new(&self.stage, &self.player).knowing(|subject| subject.y = self.y.clone())
    }
}

/// Play in which nothing jumps.
pub(crate) struct Control {
    pub stage: Stage,
    /// The pad steers a character. If not, it only changes the picture, as it might in a menu.
    pub walks: bool,
    /// A press that did lift the character, and why that is no jump.
    pub ruled_out: Option<String>,
    /// The most frames from power-on that a search played. `None` if there was no search.
    pub furthest: Option<usize>,
}

impl Control {
    pub(super) fn new(stage: Stage, walks: bool, ruled_out: Option<String>) -> Control {
        Control {
            stage,
            walks,
            ruled_out,
            furthest: None,
        }
    }

    /// The pad changes the picture, but walks nothing.
    pub(super) fn unsteered(console: Console) -> Control {
        Control::new(Stage::new(console), false, None)
    }

    /// A character walks, and Start pauses them. A cursor in a menu or on a map walks too, but can't be paused.
    pub(crate) fn is_plainly_in_play(&self) -> bool {
        self.walks && response::can_be_paused(&self.stage.origin)
    }

    /// Nothing walks, the game can't be paused, and a button leaves the screen as one leaves a menu.
    pub(crate) fn may_be_a_menu(&self) -> bool {
        let console = &self.stage.origin;
        !self.walks && !response::can_be_paused(console) && response::can_be_left(console)
    }

    pub(crate) fn buttons_tried(&self) -> Vec<Buttons> {
        self.stage
            .console
            .hardware
            .jump_buttons
            .iter()
            .copied()
            .chain(COMBINATIONS)
            .collect()
    }
}

/// A character that gets off the ground, but not by a standing jump.
pub(crate) struct Unusual {
    pub stage: Stage,
    pub motion: Motion,
    pub detail: String,
    pub rect: Rect,
    /// Left or Right moves it.
    pub walks: bool,
    /// Where a press is what lifts it.
    pub button: Option<Buttons>,
    /// Where it also comes down after the press.
    pub player: Option<Player>,
    /// Where it bounces to the same height each time.
    pub bounce_height: Option<i32>,
}

impl Unusual {
    fn new(stage: Stage, motion: Motion, detail: String, rect: Rect) -> Unusual {
        Unusual {
            stage,
            motion,
            detail,
            rect,
            walks: true,
            button: None,
            player: None,
            bounce_height: None,
        }
    }
}

impl From<Unusual> for Finding {
    fn from(unusual: Unusual) -> Finding {
        Finding::Unusual(Box::new(unusual))
    }
}

impl From<Control> for Finding {
    fn from(control: Control) -> Finding {
        Finding::Control(Box::new(control))
    }
}

pub(crate) enum Finding {
    Nothing(Miss),
    Control(Box<Control>),
    Unusual(Box<Unusual>),
    Jump(Box<SafeState>),
}

/// How much a finding says, from least to most.
#[derive(PartialEq, PartialOrd)]
pub(super) enum Promise {
    Nothing,
    Control,
    OtherMotion,
    NamedMotion,
    Jump,
}

impl Finding {
    /// The press was tried from the ground, so waiting would show nothing more.
    pub(super) fn is_on_the_ground(&self) -> bool {
        match self {
            Finding::Unusual(unusual) => {
                unusual.motion != Motion::Other
                    && unusual
                        .player
                        .as_ref()
                        .is_some_and(|player| player.standing)
            }
            other => matches!(other, Finding::Jump(_)),
        }
    }

    pub(super) fn motion(&self) -> Option<Motion> {
        match self {
            Finding::Nothing(_) | Finding::Control(_) => None,
            Finding::Unusual(unusual) => Some(unusual.motion),
            Finding::Jump(_) => Some(Motion::Jump),
        }
    }

    pub(super) fn promise(&self) -> Promise {
        match self {
            Finding::Nothing(_) => Promise::Nothing,
            Finding::Control(_) => Promise::Control,
            Finding::Unusual(unusual) if unusual.motion == Motion::Other => Promise::OtherMotion,
            Finding::Unusual(_) => Promise::NamedMotion,
            Finding::Jump(_) => Promise::Jump,
        }
    }
}

pub(super) fn inspect(console: Console, button: Option<Buttons>) -> Finding {
    inspect_stage(Stage::new(console), button, true)
}

/// `steer` is false once a search knows that it has control, and looks only for better.
pub(super) fn inspect_stage(stage: Stage, button: Option<Buttons>, steer: bool) -> Finding {
    let (hardware, mut origin) = (stage.console.hardware, stage.origin.clone());
    if hardware.has_exact_sprites {
        return inspect_figures(stage, button, steer);
    }
    // A position that a write proves is surer than sprites, whose scroll may be any layer's.
    let mut buttons = button.map_or_else(
        || [hardware.jump_buttons, &COMBINATIONS].concat(),
        |given| vec![given],
    );
    // What Up lifts may only be walking into the distance.
    buttons.sort_by_key(|button| button.has(Buttons::UP));
    let marker = Marker::locate(&origin, &buttons, steer);
    marker.into_iter().for_each(|marker| origin.follow(marker));
    let is_confirmed = origin.figure::<Marker>().map(Marker::is_confirmed);
    let by_ram = is_confirmed.map_or(Miss::Unlocated.into(), |_| {
        inspect_figures(Stage::new(origin.clone()), button, steer)
    });
    let is_settled = matches!(by_ram, Finding::Jump(_)) && is_confirmed == Some(true);
    let with_sprites = origin.with_sprites().filter(|_| !is_settled);
    match with_sprites.map(|console| inspect_figures(Stage::new(console), button, steer)) {
        Some(found) if found.promise() > by_ram.promise() || matches!(found, Finding::Jump(_)) => {
            found
        }
        _ => by_ram,
    }
}

fn inspect_figures(mut stage: Stage, button: Option<Buttons>, steer: bool) -> Finding {
    let usual = stage.console.hardware.jump_buttons;
    let (mut players, miss, left_aloft) = lifted_by_a_press(&mut stage, button);
    let figures = if steer || !players.is_empty() {
        steered(&mut stage)
    } else {
        Vec::new()
    };
    if players.is_empty() && !figures.is_empty() && miss <= Miss::NothingRises {
        stage.patience = player::LONGEST_WIND_UP;
        players.extend(player::find(&mut stage, button.unwrap_or(usual[0])));
    }
    // Where the pad steers one thing and the press lifts another, even one that rides on it, that
    // is a ball or a missile.
    let is_steered = |player: &Player| {
        figures
            .iter()
            .any(|figure| figure.rect.overlaps(player.rect()))
    };
    players.retain(|player| figures.is_empty() || is_steered(player));
    let lifted: Vec<Rect> = players.iter().map(Player::rect).collect();
    let carries = |figure: &Steered, rect: Rect| {
        let reach = Rect {
            top: figure.rect.top - 1,
            ..figure.rect
        };
        !lifted.contains(&figure.rect)
            && reach.overlaps(rect)
            && area(figure.rect) >= 2 * area(rect)
            && figure.rect.bottom > rect.bottom
    };
    players.retain(|player| !figures.iter().any(|figure| carries(figure, player.rect())));
    let walks = !figures.is_empty();
    if let Some(figure) = figures
        .first()
        .filter(|_| !players.iter().any(|player| player.standing))
        && let [.., first, second] = figure.bounces(&mut stage).as_slice()
    {
        let steady = first.level() == 0
            && second.level() == 0
            && (first.peak() - second.peak()).abs() <= SAME_PEAK;
        let unusual = Unusual::new(
            stage,
            Motion::Bounce,
            "the character bounces by itself".into(),
            figure.rect,
        );
        return Unusual {
            bounce_height: steady.then(|| second.peak()),
            ..unusual
        }
        .into();
    }

    let (mut lifts, mut ruled_out, mut answers) = (Vec::new(), None, false);
    let arcs: Vec<(Buttons, i32)> = players
        .iter()
        .map(|player| (player.button, player.held.peak()))
        .collect();
    for player in players {
        let button = player.button;
        let falls_back =
            player.standing && player.held.level() == 0 && !motion::is_one_step(&player.held);
        match motion::classify(&stage, player, walks) {
            Ok(lift) => lifts.push(lift),
            Err(None) => {}
            Err(Some(why)) => {
                answers = true;
                // Where nothing is steered, there is no figure to hold the press against.
                let is_in_doubt = figures.first().map_or(
                    falls_back && !button.has(Buttons::UP) && why != motion::NO_GRAVITY,
                    |figure| figure.hops(&mut stage, button),
                );
                ruled_out =
                    ruled_out.or(is_in_doubt.then(|| format!("{button} lifted it, but {why}")));
            }
        }
    }
    if let Some(at) = usual_jump(&lifts, usual[0]) {
        let Lift { player, y, .. } = lifts.remove(at);
        let down = button
            .is_none()
            .then(|| player::find(&mut stage, Buttons::DOWN).ok())
            .flatten();
        let rest = arcs
            .into_iter()
            .chain(down.map(|down| (down.button, down.held.peak())));
        let same = |&(other, peak): &(Buttons, i32)| {
            other != player.button && (peak - player.held.peak()).abs() <= SAME_PEAK
        };
        let others = rest.filter(same).map(|other| other.0).collect();
        return Finding::Jump(Box::new(SafeState {
            stage,
            player,
            y,
            others,
            walks,
        }));
    }
    match (
        lifts.into_iter().min_by_key(|lift| lift.motion),
        figures.first(),
    ) {
        (
            Some(Lift {
                player,
                motion,
                how,
                ..
            }),
            _,
        ) => {
            let unusual = Unusual::new(
                stage,
                motion,
                format!("{} {how}", player.button),
                player.rect(),
            );
            Unusual {
                walks,
                button: Some(player.button),
                player: Some(player),
                ..unusual
            }
            .into()
        }
        (None, Some(figure)) => {
            match (miss == Miss::NeverLands).then(|| levitation(&mut stage, figure, button)) {
                Some(Some(button)) => {
                    let detail = format!("{button} lifts the character, and it stays in the air");
                    Unusual {
                        button: Some(button),
                        ..Unusual::new(stage, Motion::Other, detail, figure.rect)
                    }
                    .into()
                }
                _ => {
                    let aloft = left_aloft
                        .filter(|&button| figure.hops(&mut stage, button))
                        .map(|button| {
                            format!("{button} lifted something that wasn't seen to come down")
                        });
                    Control::new(stage, walks, ruled_out.or(aloft)).into()
                }
            }
        }
        (None, None) if answers => Control::new(stage, walks, ruled_out).into(),
        (None, None) => miss.into(),
    }
}

/// A special move can leave the ground too, but seldom as far as the jump. Among jumps of much the same height, the
/// likelier button is the usual one.
fn usual_jump(lifts: &[Lift], likeliest: Buttons) -> Option<usize> {
    let peak = |lift: &Lift| (lift.motion == Motion::Jump).then(|| lift.player.held.peak());
    let highest = lifts.iter().filter_map(peak).max()?;
    let least = |lift: &Lift| {
        f64::from(highest)
            * if lift.player.button == likeliest {
                SAME_HEIGHT / 2.0
            } else {
                SAME_HEIGHT
            }
    };
    let usual = lifts
        .iter()
        .find(|lift| peak(lift).is_some_and(|peak| f64::from(peak) >= least(lift)))?;
    // Where several buttons give the very same jump, it goes by the first of their names.
    let is_same = |&at: &usize| {
        lifts[at].motion == Motion::Jump && lifts[at].player.held == usual.player.held
    };
    (0..lifts.len())
        .filter(is_same)
        .min_by_key(|&at| lifts[at].player.button)
}

/// Up is left out: what it lifts for good is climbing or walking.
fn levitation(stage: &mut Stage, figure: &Steered, given: Option<Buttons>) -> Option<Buttons> {
    let usual = stage.console.hardware.jump_buttons.iter().copied();
    let mut buttons =
        usual.filter(|&button| button != Buttons::UP && given.is_none_or(|given| given == button));
    buttons.find(|&button| figure.levitates(stage, button))
}

/// Each button's player, the most promising miss, and a button other than Up that lifted something for good.
fn lifted_by_a_press(
    stage: &mut Stage,
    button: Option<Buttons>,
) -> (Vec<Player>, Miss, Option<Buttons>) {
    let usual = stage.console.hardware.jump_buttons;
    let all_at_once = usual.iter().copied().fold(Buttons::NONE, Buttons::and);
    let rounds = match button {
        Some(button) => vec![vec![button]],
        // A marker shows only a move, which another button may block.
        None if !stage.console.hardware.has_sprites
            || stage.reacts_to(all_at_once)
            || stage.reacts_to(usual[0]) =>
        {
            vec![usual.into(), COMBINATIONS.into()]
        }
        None => Vec::new(),
    };
    let (mut players, mut miss, mut up_climbs) = (Vec::new(), Miss::NoReaction, false);
    let mut left_aloft = None;
    for round in rounds {
        for button in if players.is_empty() {
            round
        } else {
            Vec::new()
        } {
            // Where Up alone walks or climbs, so does any combination with it.
            if up_climbs && button.and(Buttons::UP) == button {
                continue;
            }
            match player::find(stage, button) {
                Ok(player) => {
                    miss = miss.max(if player.standing {
                        Miss::NothingRises
                    } else {
                        Miss::NotStill
                    });
                    players.push(player);
                }
                Err(why) => {
                    left_aloft =
                        left_aloft
                            .or((why == Miss::NeverLands && !button.has(Buttons::UP))
                                .then_some(button));
                    (miss, up_climbs) = (
                        miss.max(why),
                        up_climbs || button == Buttons::UP && why > Miss::NothingRises,
                    )
                }
            }
        }
    }
    (players, miss, left_aloft)
}

fn area(rect: Rect) -> i32 {
    (rect.right - rect.left) * (rect.bottom - rect.top)
}
