//! The sequence that a prop plays: its time, its outputs, and whether the prop is then in the way.

use dotbsp_plugin::component::{Context, Solidity};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Animator {
    sequence: String,
    rate: f32,
    /// The share of it that had been played at the time `since`.
    from: f32,
    since: f64,
    /// What it was to a body before a sequence opened it.
    closed: Option<Solidity>,
}

/// What is known or guessed of a sequence.
struct Traits {
    seconds: f32,
    loops: bool,
    /// `None` if it neither opens nor closes.
    opens: Option<bool>,
}

impl Default for Animator {
    fn default() -> Self {
        Self {
            sequence: String::new(),
            rate: 1.0,
            from: 0.0,
            since: 0.0,
            closed: None,
        }
    }
}

impl Animator {
    pub fn sequence(&self) -> &str {
        &self.sequence
    }

    pub fn play(&mut self, cx: &mut Context, sequence: &str) {
        if sequence.is_empty() {
            return;
        }
        self.sequence = sequence.to_ascii_lowercase();
        (self.from, self.rate) = (0.0, 1.0);
        match self.traits(cx).opens {
            Some(true) => {
                self.closed.get_or_insert(cx.world.solidity(cx.me));
                cx.world.set_solidity(cx.me, Solidity::None);
            }
            Some(false) if let Some(solidity) = self.closed.take() => {
                cx.world.set_solidity(cx.me, solidity)
            }
            _ => {}
        }
        self.carry_on(cx);
        cx.fire("OnAnimationBegun");
    }

    pub fn set_rate(&mut self, cx: &mut Context, rate: f32) {
        let Traits { seconds, loops, .. } = self.traits(cx);
        let played = self.from + (cx.world.time() - self.since) as f32 * self.rate / seconds;
        self.from = if loops {
            played.rem_euclid(1.0)
        } else {
            played.clamp(0.0, 1.0)
        };
        self.rate = rate.clamp(-12.0, 12.0);
        if !self.sequence.is_empty() {
            self.carry_on(cx);
        }
    }

    /// At the end of a sequence that does not loop, the default one takes over.
    pub fn finish(&mut self, cx: &mut Context) {
        cx.take_activator();
        cx.fire("OnAnimationDone");
        let usual = cx.text("DefaultAnim").to_owned();
        if cx.int("HoldAnimation") == 0 && !usual.eq_ignore_ascii_case(&self.sequence) {
            self.play(cx, &usual);
        }
    }

    fn carry_on(&mut self, cx: &mut Context) {
        let Traits { seconds, loops, .. } = self.traits(cx);
        self.since = cx.world.time();
        let (sequence, is_open) = (self.sequence.clone(), self.closed.is_some());
        let effect =
            effects::Animation::new(sequence, seconds, self.from, self.rate, loops, is_open);
        cx.raise_effect(true, effect);
        let left = if self.rate < 0.0 {
            self.from
        } else {
            1.0 - self.from
        };
        let ends = !loops && self.rate != 0.0 && left > 0.0;
        cx.world
            .think_in(cx.me, ends.then(|| left * seconds / self.rate.abs()));
    }

    fn traits(&self, cx: &Context) -> Traits {
        let model = cx.text_of(cx.me, "model").to_ascii_lowercase();
        let has =
            |words: &str, text: &str| words.split(' ').any(|it| it == "*" || text.contains(it));
        let mut rows = crate::table::rows::<5>(include_str!("../../../../rules/animations.tsv"));
        let row = rows
            .find(|[sequences, models, ..]| has(sequences, &self.sequence) && has(models, &model));
        let [_, _, seconds, loops, way] = row.unwrap_or_default();
        let known = cx.world.animation(cx.me, &self.sequence);
        Traits {
            seconds: known
                .map_or(seconds.parse().unwrap_or(0.0), |it| it.seconds)
                .max(cx.world.tick_length()),
            loops: known.map_or(loops == "yes", |it| it.loops),
            opens: (way != "-").then_some(way == "opens"),
        }
    }
}
