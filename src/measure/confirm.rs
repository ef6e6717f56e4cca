//! No finding rests on one experiment. A second, from another place or at least another frame, has to agree.

use super::{Gap, Session};
use crate::explore::site::Site;
use crate::support::lanes;

pub(super) const DIFFERED: Gap = "experiments from other frames and places gave different answers";
pub(super) const UNREPEATED: Gap =
    "the one experiment that gave an answer didn't give it again from a later frame";
/// The sites at which an experiment is made before it is given up, so that two may be left once the answers that an
/// enemy or a wall spoiled are out.
pub(super) const MOST_ANSWERS: usize = 4;

/// The answer that `experiment` gives at several `sites`, with the evidence from the first that gave it.
/// `no_site` is the gap if there are none.
pub(super) fn confirm<'a, S: Site + 'a, Answer: PartialEq + Send, Evidence: Send>(
    session: &Session,
    sites: impl IntoIterator<Item = &'a S>,
    no_site: Gap,
    experiment: impl Fn(&S) -> Result<(Answer, Evidence), Gap> + Sync,
) -> Result<(Answer, Evidence), Gap> {
    session.has_frames()?;
    let (mut found, mut gap) = (Vec::<(&S, (Answer, Evidence))>::new(), None);
    let agree = |found: &[(&S, (Answer, Evidence))]| {
        found.windows(2).all(|pair| pair[0].1.0 == pair[1].1.0)
    };
    for (site, outcome) in lanes::ahead(sites, |site| (site, experiment(site))) {
        match outcome {
            Ok(answer) => found.push((site, answer)),
            Err(why) => gap = gap.or(Some(why)),
        }
        if found.len() > 1 && agree(&found) {
            return Ok(found.swap_remove(0).1);
        } else if found.len() == MOST_ANSWERS {
            break;
        } else if let Err(why) = session.has_frames() {
            gap = gap.or(Some(why));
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
pub(super) fn twice<'a, S: Site + 'a, Found: Send>(
    session: &Session,
    sites: impl IntoIterator<Item = &'a S>,
    experiment: impl Fn(&S) -> Option<Found> + Sync,
    same: impl Fn(&Found, &Found) -> bool,
) -> Option<Found> {
    session.has_frames().ok()?;
    let sites: Vec<&S> = sites.into_iter().take(MOST_ANSWERS).collect();
    let (first, others) = sites.split_at(sites.len().min(MOST_ANSWERS / 2));
    let mut found = lanes::map(first, |site| experiment(site));
    if found.iter().all(Option::is_none) {
        return None;
    }
    let witness = |found: &[Option<Found>], at: usize| {
        let own = found[at].as_ref()?;
        (0..found.len()).find(|&other| {
            other != at && found[other].as_ref().is_some_and(|again| same(own, again))
        })
    };
    if let [only] = first {
        found.push(only.later().and_then(|later| experiment(&later)));
    } else if witness(&found, 0).is_none() {
        found.extend(lanes::map(others, |site| experiment(site)));
    }
    let confirmed = (0..first.len()).find(|&at| witness(&found, at).is_some())?;
    found.swap_remove(confirmed)
}
