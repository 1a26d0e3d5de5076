//! What every entity has. Each room keeps its own part of it.

use crate::bodies::Body;
use crate::logic::EntityLogic;
use crate::replication::LastingEffects;
use crate::space::{ActiveTrajectory, EntitySpace};
use crate::things::EntityThing;
use dotbsp_manifest::RenderMode;
use dotbsp_plugin::component::{EntityId, Pose, Solidity, Value};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// One entity of a running map.
#[derive(Clone, Serialize, Deserialize)]
// The fields that delivery reads come first, so that they share a cache line.
#[repr(C)]
pub struct Entity {
    pub enabled: bool,
    /// It has been killed, and is freed as the tick ends.
    pub(crate) is_dying: bool,
    pub(crate) logic: EntityLogic,
    pub id: EntityId,
    /// Its place in the manifest, or that of the template member that it was built from. A player
    /// has none, and nor has what a plugin has spawned.
    pub source: Option<u32>,
    /// As searches see it, which `AddOutput` can change.
    pub class: String,
    /// Empty if it has none.
    pub name: String,
    pub pose: Pose,
    pub parent: Option<EntityId>,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
    pub is_visible: bool,
    /// Which of its textures or skins is shown.
    pub frame: i32,
    pub solidity: Solidity,
    pub is_usable: bool,
    /// A plugin moves it by physics.
    pub is_loose: bool,
    /// The trajectory that it follows.
    pub run: Option<ActiveTrajectory>,
    pub team: i32,
    /// For an entity with no component: how often each input reached it, in lower case.
    pub received: BTreeMap<String, u64>,
    pub(crate) space: EntitySpace,
    pub(crate) body: Option<Box<Body>>,
    pub(crate) effects: LastingEffects,
    #[serde(default)]
    pub(crate) thing: EntityThing,
}

impl Entity {
    pub(crate) fn new(id: EntityId, source: Option<u32>, logic: EntityLogic, pose: Pose) -> Self {
        Self {
            enabled: true,
            is_dying: false,
            logic,
            id,
            source,
            class: String::new(),
            name: String::new(),
            pose,
            parent: None,
            colour: [255; 4],
            is_visible: true,
            frame: 0,
            solidity: Solidity::Solid,
            is_usable: false,
            is_loose: false,
            run: None,
            team: 0,
            received: BTreeMap::new(),
            space: EntitySpace::new(pose),
            body: None,
            effects: LastingEffects::default(),
            thing: EntityThing::default(),
        }
    }

    /// A key's value as it now stands.
    pub fn key(&self, key: &str) -> Option<&str> {
        self.logic.key(key)
    }

    /// Its links as they now stand: output, target in lower case, input and delay.
    pub fn links(&self) -> impl Iterator<Item = (&str, &str, &str, f32)> {
        self.logic.link_summaries()
    }

    /// The name of the component that runs it.
    pub fn component(&self) -> Option<&'static str> {
        self.logic.component_name()
    }

    /// What its component shows of its state.
    pub fn facts(&self) -> Vec<(Cow<'static, str>, Value)> {
        self.logic.facts()
    }

    /// How its colour's alpha is used.
    pub fn render_mode(&self) -> RenderMode {
        RenderMode::numbered(self.key("rendermode").map_or(0, dotbsp_keys::int))
    }

    /// Whether a client draws it. A spectator or a dead player is not drawn.
    #[doc(hidden)]
    pub fn is_drawn(&self) -> bool {
        self.is_visible
            && self.render_mode() != RenderMode::None
            && self.body.as_deref().is_none_or(Body::is_present)
    }

    /// Whether it is drawn, and hides what lies behind it.
    pub(crate) fn is_opaque(&self) -> bool {
        match self.render_mode() {
            RenderMode::Normal => self.is_visible,
            RenderMode::Translucent => self.is_visible && self.colour[3] == u8::MAX,
            RenderMode::Additive | RenderMode::None => false,
        }
    }

    pub fn is_touching(&self, volume: EntityId) -> bool {
        self.space.is_touching(volume)
    }

    pub fn is_solid(&self) -> bool {
        matches!(self.solidity, Solidity::Solid | Solidity::Passable)
    }

    /// If it is soft: how hard it steers a body back out, from 0 to 1.
    #[doc(hidden)]
    pub fn push_back(&self) -> Option<f32> {
        if self.solidity == Solidity::Passable {
            self.space.push_back()
        } else {
            None
        }
    }

    pub fn is_volume(&self) -> bool {
        matches!(self.solidity, Solidity::Volume | Solidity::VolumeForAll)
    }

    /// Its name, or its class if it has none.
    pub fn label(&self) -> &str {
        if self.name.is_empty() {
            &self.class
        } else {
            &self.name
        }
    }
}
