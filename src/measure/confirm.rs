//! No finding rests on one experiment. A second, from another place or at least another frame, has to agree.

use super::{Gap, Session};
use crate::explore::site::Site;

pub(super) const DIFFERED: Gap = "experiments from other frames and places gave different answers";
pub(super) const UNREPEATED: Gap =
    "the one experiment that gave an answer didn't give it again from a later frame";
/// The sites at which an experiment is made before it is given up, so that two may be left once the answers that an
/// enemy or a wall spoiled are out.
pub(super) const MOST_ANSWERS: usize = 4;

/// The answer that `experiment` gives at several `sites`, with the evidence from the first that gave it.
/// `no_site` is the gap if there are none.
pub(super) fn confirm<'a, S: Site + 'a, Answer: PartialEq, Evidence>(
    session: &Session,
    sites: impl IntoIterator<Item = &'a S>,
    no_site: Gap,
    experiment: impl Fn(&S) -> Result<(Answer, Evidence), Gap>,
) -> Result<(Answer, Evidence), Gap> {
    let (mut found, mut gap) = (Vec::<(&S, (Answer, Evidence))>::new(), None);
    let agree = |found: &[(&S, (Answer, Evidence))]| {
        found.windows(2).all(|pair| pair[0].1.0 == pair[1].1.0)
    };
    for site in sites {
        match session.has_frames().and_then(|()| experiment(site)) {
            Ok(answer) => found.push((site, answer)),
            Err(why) => gap = gap.or(Some(why)),
        }
        if found.len() > 1 && agree(&found) {
            return Ok(found.swap_remove(0).1);
        } else if found.len() == MOST_ANSWERS {
            break;
        }
    }
    let gap = [gap.unwrap_or(no_site), UNREPEATED]
        .get(found.len())
        .copied()
        .unwrap_or(DIFFERED);
    // An answer that changes with the frame was an enemy's. Those that are left have to be one.
    found.retain(|(site, (answer, _))| {
        site.later()
            .is_some_and(|later| experiment(&later).is_ok_and(|(again, _)| again == *answer))
    });
    if !found.is_empty() && agree(&found) {
        Ok(found.swap_remove(0).1)
    } else {
        Err(gap)
    }
}

/// What `experiment` finds at one of the first `sites`, if it finds the `same` at another site too. Where there is no
/// other, a later frame stands in.
pub(super) fn twice<'a, S: Site + 'a, Found>(
    session: &Session,
    sites: impl IntoIterator<Item = &'a S>,
    experiment: impl Fn(&S) -> Option<Found>,
    same: impl Fn(&Found, &Found) -> bool,
) -> Option<Found> {
    let sites: Vec<&S> = sites.into_iter().take(MOST_ANSWERS).collect();
    sites
        .iter()
        .enumerate()
        .take(MOST_ANSWERS / 2)
        .find_map(|(at, site)| {
            session.has_frames().ok()?;
            let found = experiment(site)?;
            let agrees = |site: &S| experiment(site).is_some_and(|again| same(&found, &again));
            let mut others = sites.iter().enumerate().filter(|(other, _)| *other != at);
            let is_confirmed = match sites.len() {
                1 => site.later().is_some_and(|later| agrees(&later)),
                _ => others.any(|(_, other)| agrees(other)),
            };
            is_confirmed.then_some(found)
        })
}
