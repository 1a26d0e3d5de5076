//! What a player's client would be sent, for a bot that sits in its place.

use super::Viewer;
use crate::Sim;
use dotbsp_plugin::component::{Audience, EntityId, HudItem, Marker, Reading};
use std::collections::BTreeSet;

pub struct Outlook {
    pub is_blind: bool,
    /// The entities that do not exist for this player.
    pub concealed: BTreeSet<EntityId>,
    pub markers: Vec<Marker>,
    /// The times at which the clocks on their screen run out.
    pub deadlines: Vec<f64>,
}

pub fn outlook(sim: &Sim, player: EntityId) -> Outlook {
    let viewer = Viewer::of(sim, Some(player));
    let concealed = viewer.concealed(sim);
    let (mut markers, mut deadlines) = (Vec::new(), Vec::new());
    for item in viewer.hud(sim, &concealed).values() {
        match &**item {
            HudItem::Marker(marker) => markers.push(marker.clone()),
            HudItem::Clock(clock) if let Reading::Until(time) = clock.reading => {
                deadlines.push(time)
            }
            _ => {}
        }
    }
    Outlook {
        is_blind: sim.display.blindness(player).is_some(),
        concealed,
        markers,
        deadlines,
    }
}

pub fn is_in_audience(sim: &Sim, player: EntityId, audience: &Audience) -> bool {
    Viewer::of(sim, Some(player)).is_in(audience)
}
