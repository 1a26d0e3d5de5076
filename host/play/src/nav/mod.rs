//! The navigator: where a body can stand, and how it gets from one such place to another.
//!
//! It is worked out from the map as it is needed, outward from the body. It is a guide
//! and may be wrong; the bot believes only what it has rehearsed.

mod confirm;
mod explore;
mod grid;
mod ladders;
mod leaps;
mod survey;
mod switches;

pub(crate) use explore::{Field, Hop};
pub(crate) use grid::{Medium, Node, NodeId};
pub(crate) use leaps::{Plan, Way};
pub(crate) use survey::{fact, number, signature};
pub(crate) use switches::{Switch, Wiring};

use crate::Game;
use dotbsp_manifest::{Mechanics, Movement};
use dotbsp_plugin::component::{EntityId, Ladder};
use dotbsp_sim::Blueprint;
use dotbsp_sim::collide::Aabb;
use dotbsp_world::World;
use glam::IVec2;
use std::ops::Range;

pub(crate) struct Nav<'a> {
    pub survey: survey::Survey<'a>,
    pub wiring: Wiring,
    pub nodes: Vec<Node>,
    pub profile: Movement,
    mechanics: Mechanics,
    /// The body's own gravity, in units a second squared, and its multiplier.
    gravity: f64,
    gravity_scale: f64,
    seconds: f64,
    ladders: Vec<Aabb>,
    lines: Vec<(EntityId, Ladder)>,
    /// Only ever looked up, never walked.
    columns: foldhash::HashMap<IVec2, Range<NodeId>>,
    /// The places beside each ladder or updraught, by its lowest corner.
    exits: foldhash::HashMap<[u64; 3], Vec<NodeId>>,
    /// How much effort has gone into guesses that missed each patch of places.
    misses: foldhash::HashMap<glam::IVec3, usize>,
    /// The ledges that leaps have been looked for from, coarsely.
    ledges: foldhash::HashSet<(IVec2, i32, u8)>,
}

impl<'a> Nav<'a> {
    pub fn new(world: &World, blueprint: &'a Blueprint, body: EntityId, game: Game) -> Self {
        let (wiring, walker) = (Wiring::new(world), world.walker(body).unwrap_or_default());
        let gravity_scale = if walker.gravity == 0.0 {
            1.0
        } else {
            walker.gravity
        };
        Self {
            survey: survey::Survey::new(world, blueprint, body, &wiring, game),
            wiring,
            nodes: Vec::new(),
            profile: *world.profile(),
            mechanics: blueprint.mechanics,
            gravity: (world.profile().gravity * gravity_scale).max(1.0),
            gravity_scale,
            seconds: 1.0 / world.settings().rate,
            ladders: world.ladder_boxes().into_iter().map(Aabb::from).collect(),
            lines: world.ladders().to_vec(),
            columns: Default::default(),
            exits: Default::default(),
            misses: Default::default(),
            ledges: Default::default(),
        }
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}
