//! A core's options. Each keeps its default, but for those that would change what is measured or slow it down.

use std::collections::HashMap;
use std::ffi::{CStr, CString};

use crate::machine::Region;

/// Some builds of mGBA offer `auto` for this, which lets us have any frame left undrawn by saying that sound is running out.
/// Others, such as Debian's, offer only a number of frames to skip after each that is drawn.
const FRAMESKIP: &str = "mgba_frameskip";
/// One more frame is skipped for each this many that nobody has looked at. Waiting them out then costs less than was saved.
const UNSEEN_FOR_A_SKIP: usize = 32;
/// Old builds of Snes9x draw every frame, but these options let us leave out nearly all that is in one.
const LAYERS: [&str; 2] = ["snes9x_layer_", "snes9x_gfx_transp"];

fn is_a_layer(key: &str) -> bool {
    LAYERS.iter().any(|start| key.starts_with(start))
}

#[derive(Default)]
pub(super) struct Settings {
    /// The one that the user asked for.
    pub region: Option<Region>,
    /// A core may keep a pointer to any of these, so none is dropped.
    choices: HashMap<String, Vec<CString>>,
    /// Frames since the last picture.
    unseen: usize,
    /// The number for [`FRAMESKIP`], once we have changed it.
    skips: Option<usize>,
    /// The core hasn't been told of that yet.
    has_news: bool,
}

impl Settings {
    /// `offer` is a description, a semicolon, and the values between bars with the default first.
    pub(super) fn offer(&mut self, key: &str, offer: &str) {
        let values = offer
            .split_once("; ")
            .map_or("", |(_, values)| values)
            .split('|');
        self.choices.entry(key.into()).or_insert_with(|| {
            values
                .filter_map(|value| CString::new(value).ok())
                .collect()
        });
    }

    /// Call this before each frame. It returns the frames that the core may have yet to skip, if this one must be drawn.
    pub(super) fn plan_frame(&mut self, wants_video: bool) -> usize {
        let was_seen = self.unseen == 0;
        if was_seen != wants_video && self.choices.keys().any(|key| is_a_layer(key)) {
            self.has_news = true;
        }
        self.unseen = if wants_video { 0 } else { self.unseen + 1 };
        let (before, skips) = (self.skips.unwrap_or(0), self.unseen / UNSEEN_FOR_A_SKIP);
        if skips != before && self.choice_of_skips(skips).is_some() {
            self.skips = Some(skips);
            self.has_news = true;
        }
        if wants_video { before } else { 0 }
    }

    fn choice_of_skips(&self, skips: usize) -> Option<&CStr> {
        let choice = self.choices.get(FRAMESKIP)?.get(skips)?;
        (choice.to_str().ok()?.parse() == Ok(skips)).then_some(choice)
    }

    /// Whether a value has changed since the last call.
    pub(super) fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    pub(super) fn value(&self, key: &str) -> Option<&CStr> {
        if let Some(skips) = self.skips {
            // The others go unanswered, since mGBA would apply some that it ignored at first.
            return self.choice_of_skips(skips).filter(|_| key == FRAMESKIP);
        }
        let names = |words: &[&str]| words.iter().any(|word| key.contains(word));
        let wanted: &[&str] = match self.region {
            // A frame around the picture, or a picture that lingers, hides how it moves.
            _ if names(&["border", "blend", "mix_frames"]) => &["off", "disabled"],
            _ if key == FRAMESKIP => &["auto"],
            _ if self.unseen > 0 && is_a_layer(key) => &["disabled"],
            Some(Region::Pal) if names(&["region", "favored_system"]) => &["pal"],
            Some(Region::Ntsc) if names(&["region", "favored_system"]) => &["ntsc"],
            _ => &[],
        };
        let choices = self.choices.get(key)?;
        let is_wanted = |choice: &&CString| {
            wanted
                .iter()
                .any(|word| choice.to_string_lossy().to_lowercase().starts_with(word))
        };
        choices
            .iter()
            .find(is_wanted)
            .or(choices.first())
            .map(CString::as_c_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defaults_stand_but_for_borders_and_a_given_region() {
        let mut settings = Settings::default();
        settings.offer("a_region", "Region; auto|ntsc-u|PAL");
        settings.offer("a_borders", "Borders; ON|OFF");
        assert_eq!(
            ["a_region", "a_borders", "b"].map(|key| settings.value(key)),
            [Some(c"auto"), Some(c"OFF"), None]
        );
        settings.region = Some(Region::Pal);
        assert_eq!(settings.value("a_region"), Some(c"PAL"));
    }

    #[test]
    fn layers_are_drawn_only_in_a_frame_that_is_looked_at() {
        let mut settings = Settings::default();
        settings.offer("snes9x_layer_1", "Show layer 1; enabled|disabled");
        let told = [false, false, true, true].map(|wants_video| {
            settings.plan_frame(wants_video);
            let is_shown = settings.value("snes9x_layer_1") == Some(c"enabled");
            settings.take_news().then_some(is_shown)
        });
        assert_eq!(told, [Some(false), None, Some(true), None]);
    }

    #[test]
    fn frames_are_skipped_by_number_only_while_nobody_looks_and_where_that_is_offered() {
        for (offer, skipping, waited) in [("; 0|1|2", c"2", 2), ("; disabled|auto", c"auto", 0)] {
            let mut settings = Settings::default();
            settings.offer(FRAMESKIP, offer);
            let drawing = settings.value(FRAMESKIP).map(CString::from);
            assert!((0..200).all(|_| settings.plan_frame(false) == 0));
            assert_eq!(settings.value(FRAMESKIP), Some(skipping));
            assert_eq!(
                [true; 2].map(|video| settings.plan_frame(video)),
                [waited, 0]
            );
            assert_eq!(settings.value(FRAMESKIP), drawing.as_deref());
            assert_eq!(settings.take_news(), waited > 0);
        }
    }
}
