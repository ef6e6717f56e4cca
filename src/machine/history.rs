//! The input since power-on. Clones share their common past, so a save state stays cheap.

use std::sync::Arc;

use super::Input;

/// One input held for some frames, after the runs before it.
#[derive(Clone, Default)]
struct Run {
    input: Input,
    frames: usize,
    before: Option<Arc<Run>>,
}

impl Drop for Run {
    /// Unlinks in a loop: a long movie would overflow the stack if each run dropped the next.
    fn drop(&mut self) {
        let mut before = self.before.take();
        while let Some(mut run) = before.and_then(Arc::into_inner) {
            before = run.before.take();
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct History {
    last: Run,
    len: usize,
}

impl History {
    pub(super) fn push(&mut self, input: Input) {
        if input != self.last.input {
            let before = Some(Arc::new(std::mem::take(&mut self.last)));
            self.last = Run {
                input,
                frames: 0,
                before,
            };
        }
        self.last.frames += 1;
        self.len += 1;
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn inputs(&self) -> Vec<Input> {
        let runs = std::iter::successors(Some(&self.last), |run| run.before.as_deref());
        let mut inputs: Vec<Input> = runs
            .flat_map(|run| std::iter::repeat_n(run.input, run.frames))
            .collect();
        inputs.reverse();
        inputs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Buttons;

    #[test]
    fn a_million_changes_of_input_come_back_in_order_and_drop() {
        let inputs: Vec<Input> = (0..1_000_000)
            .map(|frame| Buttons((frame % 3) as u16).into())
            .collect();
        let mut history = History::default();
        inputs.iter().for_each(|&input| history.push(input));
        assert!(history.inputs() == inputs);
    }
}
