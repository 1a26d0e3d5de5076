//! One player's run, while its clock runs.

use crate::ghost::Trail;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Run {
    pub began: f64,
    /// The stages that it has passed, by their sites' numbers.
    stages: Vec<usize>,
    /// The seconds after which it came to each.
    pub splits: Vec<f32>,
    /// How often its player has gone back to a saved place.
    pub returns: u32,
    pub trail: Trail,
}

impl Run {
    pub fn begin(world: &mut dyn World, player: EntityId) -> Self {
        world.set_fact(Some(player), "run_began", (world.time() as f32).into());
        world.set_fact(Some(player), "splits", Value::None);
        Self::resumed(world.time(), Vec::new())
    }

    /// From what a save of version 1 has.
    pub fn resumed(began: f64, stages: Vec<usize>) -> Self {
        Self {
            began,
            stages,
            ..Self::default()
        }
    }

    pub fn seconds(&self, world: &dyn World) -> f32 {
        (world.time() - self.began) as f32
    }

    pub fn split(&mut self, world: &mut dyn World, player: EntityId, stage: usize) {
        if self.stages.contains(&stage) {
            return;
        }
        let time = self.seconds(world);
        self.stages.push(stage);
        self.splits.push(time);
        let splits = format!("{} {time:.3}", world.fact(Some(player), "splits"));
        world.set_fact(Some(player), "splits", splits.trim().into());
        let split = events::Split::new(self.stages.len() as i32, time);
        world.announce(Event::of(Some(player), split));
    }
}
