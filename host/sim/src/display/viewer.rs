//! What one client may be told.

use crate::{Sim, bodies, games, space};
use dotbsp_plugin::component::{Appearance, Audience, EntityId, HudItem, Value, direction};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// How far away a thing under the crosshair shows its prompt.
const PROMPT_REACH: f32 = 96.0;

/// All that decides which audiences a client is in.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Viewer {
    pub player: Option<EntityId>,
    side: Option<Arc<str>>,
}

impl Viewer {
    pub fn of(sim: &Sim, player: Option<EntityId>) -> Self {
        let fact = player.and_then(|player| games::fact(sim, Some(player), "side"));
        let side = match fact.map(|fact| &fact.value) {
            Some(Value::Text(side)) => Some(side.clone()),
            _ => None,
        };
        Self { player, side }
    }

    pub fn is_in(&self, audience: &Audience) -> bool {
        match audience {
            Audience::All => true,
            Audience::Side(side) => self.side.as_deref() == Some(side),
            Audience::AllBut(side) => self.side.as_deref() != Some(side),
            Audience::Player(player) => self.player == Some(*player),
            _ => false,
        }
    }

    /// The entities that do not exist for it.
    pub fn concealed(&self, sim: &Sim) -> BTreeSet<EntityId> {
        let shown = &sim.display.shown;
        let is_blind = self.player.is_some_and(|it| shown.blind.contains_key(&it));
        let others = if is_blind { sim.bodies.players() } else { &[] };
        let roots = shown.seen_by.keys().chain(shown.appearances.keys());
        let mut concealed = BTreeSet::new();
        for &root in roots.filter(|&&id| self.is_denied(sim, id)).chain(others) {
            if Some(root) != self.player {
                concealed.extend(space::family(sim, root).map(|member| member.id));
            }
        }
        if let Some(player) = self.player {
            concealed.remove(&player);
        }
        concealed
    }

    /// Whether the entity's own appearance or audience keeps it from this client.
    pub(super) fn is_denied(&self, sim: &Sim, id: EntityId) -> bool {
        let shown = &sim.display.shown;
        shown.appearances.get(&id) == Some(&Appearance::Unseen)
            || shown.seen_by.get(&id).is_some_and(|it| !self.is_in(it))
    }

    pub fn may_know_name(&self, sim: &Sim, player: EntityId) -> bool {
        let audience = sim.display.shown.name_seen_by.get(&player);
        self.player == Some(player) || audience.is_none_or(|audience| self.is_in(audience))
    }

    /// Its HUD, by key.
    pub fn hud(&self, sim: &Sim, concealed: &BTreeSet<EntityId>) -> BTreeMap<String, Arc<HudItem>> {
        let mut items = BTreeMap::new();
        for ((key, audience), item) in &sim.display.shown.hud {
            let marks_concealed = matches!(&**item, HudItem::Marker(marker)
                if marker.entity.is_some_and(|id| concealed.contains(&id)));
            if self.is_in(audience) && !marks_concealed {
                items.insert(key.clone(), item.clone());
            }
        }
        items
    }

    /// The prompt of what its player looks at, or else of what the use key would pick.
    pub fn prompt(&self, sim: &Sim) -> Option<String> {
        let prompts = &sim.display.shown.prompts;
        let player = self.player.filter(|_| !prompts.is_empty())?;
        let body = bodies::body(sim, player).filter(|body| body.is_present())?;
        let body = body.state(bodies::profile(sim));
        let text_of = |id: EntityId| {
            let mut texts = prompts.get(&id)?.iter().rev();
            let (_, text) = texts.find(|(audience, _)| self.is_in(audience))?;
            Some(text.clone())
        };
        let end = body.eyes + direction(body.view) * PROMPT_REACH;
        let aimed_at = space::trace_line(sim, body.eyes, end, &[player]).and_then(|hit| hit.entity);
        aimed_at
            .and_then(text_of)
            .or_else(|| text_of(bodies::use_target(sim, player)?))
    }
}
