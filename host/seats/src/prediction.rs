//! A client's own body, ahead of what the server has confirmed.

use crate::backlog::MOST_INPUTS;
use crate::{Input, Update};
use dotbsp_sim::predict::{Circumstances, Forecast, Mirror};
use dotbsp_world::{BodyState, Movement, Tick, Vec3};
use std::collections::VecDeque;

/// For each input of surplus, the clock runs slower by this share. That takes half of them away
/// before the server counts again.
const SLOWING: f64 = 0.008;
const SLOWEST_PACE: f64 = 0.8;

#[derive(Default)]
pub struct Prediction {
    /// The inputs that the server has not yet used, oldest first.
    pending: VecDeque<Input>,
    sent: u64,
    surplus: u32,
    circumstances: Option<Circumstances>,
    forecast: Option<Forecast>,
}

impl Prediction {
    /// Moves the body by one tick. Returns false if the input must not be sent, because the server
    /// has not yet spoken or has long been silent.
    pub fn act(&mut self, input: Input) -> bool {
        let Some(forecast) = &mut self.forecast else {
            return false;
        };
        if self.pending.len() == MOST_INPUTS {
            return false;
        }
        forecast.step(input.command(forecast.body().view));
        self.pending.push_back(input);
        self.sent += 1;
        true
    }

    /// Starts again from the server's body, once the mirror has taken the update's packets in.
    /// Returns by how much that has moved the predicted feet.
    pub fn correct(&mut self, update: Update, mirror: &mut Mirror) -> Vec3 {
        let before = self.body();
        let unused = self.sent.saturating_sub(update.used) as usize;
        self.pending
            .drain(..self.pending.len().saturating_sub(unused));
        self.surplus = update.surplus;
        if update.circumstances.is_some() {
            self.circumstances = update.circumstances;
        }
        mirror.go_to(update.tick);
        let start = update.body.as_ref().zip(self.circumstances.as_ref());
        self.forecast = start.and_then(|(body, around)| mirror.forecast(body, around));
        if let Some(forecast) = &mut self.forecast {
            for input in &self.pending {
                forecast.step(input.command(forecast.body().view));
            }
        }
        let both = before.zip(self.body());
        both.map_or(Vec3::ZERO, |(before, after)| after.origin - before.origin)
    }

    /// Where all the inputs so far lead.
    pub fn body(&self) -> Option<BodyState> {
        self.forecast.as_ref().map(Forecast::body)
    }

    /// The server's tick at which the body will be there.
    pub fn tick(&self) -> Option<Tick> {
        self.forecast.as_ref().map(Forecast::now)
    }

    pub fn profile(&self) -> Option<&Movement> {
        self.circumstances.as_ref().map(|it| &it.profile)
    }

    /// How fast the client's clock should run, where 1 is the server's speed.
    pub fn pace(&self) -> f64 {
        (1.0 - SLOWING * f64::from(self.surplus)).max(SLOWEST_PACE)
    }
}
