//! Rigid props and physboxes, their joints and their drives, for any game that lists it.

mod drive;
mod impact;
mod joint;
mod rigid;
mod scene;
mod spring;
mod step;

use dotbsp_plugin::prelude::*;
use scene::Scene;
use std::sync::Arc;

dotbsp_plugin::export!(Physics);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Physics {
    /// Forks of the world share it until something moves.
    scene: Arc<Scene>,
    /// The last round whose entities have all been built.
    built: Option<u32>,
}

impl Plugin for Physics {
    const NAME: &str = "physics";
    const INSPECTS: bool = false;
    type Game = Self;

    fn describe() -> Description {
        Description::of_any_game().table("classes", include_bytes!("../rules/classes.tsv"))
    }
}

impl Game for Physics {
    const GIVES_CALLABLES: bool = false;

    fn round_started(&mut self, world: &mut dyn World) {
        self.built = Some(world.round());
        let objects = self
            .scene
            .objects
            .iter()
            .filter(|(_, object)| !object.is_frozen);
        let hanging = Vec::from_iter(
            objects
                .map(|(&id, _)| id)
                .filter(|&id| rigid::is_hanging(world, id)),
        );
        for entity in hanging {
            Arc::make_mut(&mut self.scene).wake(world, entity);
        }
    }

    fn tick(&mut self, world: &mut dyn World) {
        let disturbed = self.scene.disturbed(world);
        if self.scene.is_busy() || !disturbed.is_empty() {
            let scene = Arc::make_mut(&mut self.scene);
            for entity in disturbed {
                scene.wake(world, entity);
            }
            scene.step(world);
        }
    }
}

/// Lets a component work on the scene. `None` if one of the game's own hooks is running.
fn with_scene<T>(
    cx: &mut Context,
    work: impl FnOnce(&mut Scene, &mut dyn World) -> T,
) -> Option<T> {
    cx.with_game(|physics: &mut Physics, world| work(Arc::make_mut(&mut physics.scene), world))
}
