//! Each test of a move checks that its page cites every movie.

use crate::pipeline::Measurement;
use crate::results::evidence::Evidence;
use crate::results::page::{Markup, Page};

#[track_caller]
pub(super) fn citing_every_movie(measurement: Measurement) -> Measurement {
    let evidence = Evidence {
        model: measurement.model.clone(),
        ..Evidence::default()
    };
    let page = Page {
        record: &measurement.record,
        evidence: &evidence,
        listed: None,
    }
    .write(Markup::Markdown);
    for movie in measurement
        .record
        .files
        .iter()
        .filter(|file| file.ends_with(".fm2"))
    {
        assert!(
            page.contains(&format!("`{movie}`, frames ")) || movie == "start.fm2",
            "no claim cites {movie}:\n{page}"
        );
    }
    measurement
}
