//! Saved places: a climber keeps one, and goes back to it after a fall. Their clock runs on.

use dotbsp_plugin::prelude::*;
use std::collections::BTreeMap;

const CHOICES: [&str; 2] = ["Save this place", "Go back to it"];
/// In seconds: a zone that a body has been taken out of hears of that within so long.
const JUST_NOW: f64 = 0.1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedPlaces(BTreeMap<EntityId, SavedPlace>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct SavedPlace {
    origin: Vec3,
    view: Vec3,
    last_return: Option<f64>,
}

impl SavedPlaces {
    pub fn offer(world: &mut dyn World, player: EntityId) {
        world.set_menu(player, Some(Menu::new("places", "Your place", CHOICES)));
    }

    /// Carries out a choice, and offers the menu again. Returns true if the player has gone back.
    pub fn choose(&mut self, world: &mut dyn World, player: EntityId, choice: usize) -> bool {
        Self::offer(world, player);
        let Some(body) = world.body(player).filter(|body| body.is_alive) else {
            return false;
        };
        let why = match (choice, self.0.get_mut(&player)) {
            (0, _) if !body.is_on_ground => "You can save a place only while you stand.",
            (0, _) => {
                let place = SavedPlace {
                    origin: body.origin,
                    view: body.view,
                    last_return: None,
                };
                self.0.insert(player, place);
                "This place is saved."
            }
            (_, None) => "You have saved no place in this run.",
            (_, Some(place)) => {
                place.last_return = Some(world.time());
                let (origin, angles) = (place.origin, Some(place.view));
                world.move_body(player, Motion::Teleport { origin, angles });
                world.move_body(player, Motion::Velocity(Vec3::ZERO));
                return true;
            }
        };
        world.hint(player, why);
        false
    }

    pub fn has_just_returned(&self, world: &dyn World, player: EntityId) -> bool {
        let last = self.0.get(&player).and_then(|place| place.last_return);
        last.is_some_and(|time| world.time() - time < JUST_NOW)
    }

    pub fn forget(&mut self, player: EntityId) {
        self.0.remove(&player);
    }
}
