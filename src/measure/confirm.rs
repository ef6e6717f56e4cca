//! No finding rests on one experiment. A second, from another place or at least another frame, has to agree.

use super::{Gap, Session};
use crate::explore::site::Site;

pub(super) const DIFFERED: Gap = "experiments from other frames and places gave different answers";
pub(super) const UNREPEATED: Gap =
    "the one experiment that gave an answer didn't give it again from a later frame";
/// Where the first two sites differ, this many are asked, so that two may be left once an enemy's answers are out.
const MOST_ANSWERS: usize = 4;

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
