//! The navigator: where a body can be, and how it gets from one such place to another.
//!
//! It is worked out from the collision surfaces as it is needed, outward from the body, in three layers:
//! [steps] between neighbouring places, plain [leaps] that a light body has made, and stunts
//! that the [scout] finds by a search. It is a guide and may be wrong; the bot believes only what it has rehearsed,
//! and a bot in a match only what it has judged in the [present].

mod arcs;
mod features;
mod field;
mod flood;
mod leaps;
mod light;
mod links;
mod marks;
mod outline;
mod outlook;
mod places;
mod portal;
mod present;
mod sampling;
mod scout;
mod steps;
mod stunt;
mod survey;
mod tried;
mod wiring;

pub(crate) use field::Field;
pub(crate) use flood::{Flood, Tolls};
pub(crate) use links::{Link, LinkId, Way};
pub(crate) use places::{Place, PlaceId};
pub(crate) use present::{Present, Verdict};
pub(crate) use scout::Scout;
pub(crate) use steps::HEALTH_COST;
pub(crate) use wiring::{Switch, Wiring, yields_to_touch};

use crate::Game;
use crate::goal::Target;
use crate::pilot::Physics;
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::Blueprint;
use dotbsp_sim::collide::Piece;
use dotbsp_sim::movement::Walker;
use dotbsp_world::World;
use foldhash::HashMap;
use glam::{IVec2, IVec3};
use std::collections::BTreeSet;

/// The hash tables here are only ever looked up, never walked, so their order decides nothing.
pub(crate) struct Nav<'a> {
    pub survey: survey::Survey<'a>,
    pub wiring: Wiring,
    pub physics: Physics,
    pub places: Vec<Place>,
    /// The work done so far, in ticks of a light body or the like. It does not depend on the machine.
    pub effort: u64,
    /// A flood stops short when the effort is at this.
    pub flood_limit: u64,
    pub counts: Counts,
    /// A body at rest, with the size, the speed and the gravity of the real one.
    model: Walker,
    tiles: HashMap<IVec2, places::Tile>,
    links: Vec<Link>,
    /// The links at which a body has failed.
    failures: Vec<Link>,
    /// The leaps to places that have been tried.
    tried: tried::Tried,
    /// By cell, the pieces that have lately stood in the way of leaps from there.
    walls: HashMap<IVec3, Vec<Piece<'a>>>,
    /// Where each piece of a teleport has been seen to lead.
    exits: HashMap<survey::FeatureId, PlaceId>,
}

/// What the light body has tried.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Counts {
    pub leaps: u64,
    pub stunt_moves: u64,
}

/// What the navigator learns about one goal.
pub(crate) struct Quest<'q> {
    pub target: Target<'q>,
    /// The links that end in the goal.
    arrivals: Vec<LinkId>,
    /// The leaps at the goal and into teleports that have been tried.
    tried: tried::Tried,
    /// Places that seemed to be in the goal, and were not.
    disproved: BTreeSet<PlaceId>,
}

impl<'a> Nav<'a> {
    pub fn new(world: &World, blueprint: &'a Blueprint, body: EntityId, game: Game) -> Self {
        let wiring = Wiring::new(world);
        let walker = world.walker(body).unwrap_or_default();
        Self {
            survey: survey::Survey::new(world, blueprint, body, &wiring, game),
            wiring,
            physics: Physics::of(world),
            places: Vec::new(),
            effort: 0,
            flood_limit: u64::MAX,
            counts: Counts::default(),
            model: Walker {
                gravity: walker.gravity,
                run_speed: walker.run_speed,
                size: walker.size,
                ..Walker::default()
            },
            tiles: HashMap::default(),
            links: Vec::new(),
            failures: Vec::new(),
            tried: Default::default(),
            walls: HashMap::default(),
            exits: HashMap::default(),
        }
    }

    fn gravity(&self) -> f64 {
        self.model.gravity_under(&self.physics.profile).max(1.0)
    }

    fn run_speed(&self) -> f64 {
        self.physics.run_speed(&self.model).max(1.0)
    }

    /// Keeps a link that is not a step: with its place or, if it ends in the goal, with the quest.
    fn add_for(&mut self, link: Link, quest: &mut Quest) -> LinkId {
        let (from, to) = (link.from, link.to);
        let id = self.add_link(link);
        match to {
            Some(_) => self.places[from as usize].leaps.push(id),
            None => quest.arrivals.push(id),
        }
        id
    }
}

impl<'q> Quest<'q> {
    pub fn new(target: Target<'q>) -> Self {
        Self {
            target,
            arrivals: Vec::new(),
            tried: Default::default(),
            disproved: BTreeSet::new(),
        }
    }

    /// Notes that a body at this place is not in the goal after all.
    pub fn disprove(&mut self, id: PlaceId) {
        self.disproved.insert(id);
    }

    pub fn is_met_at(&self, nav: &Nav, id: PlaceId) -> bool {
        let body = light::LightBody::at(nav.place(id), &nav.model).walker;
        self.target.would_hold_at_rest(&body) && !self.disproved.contains(&id)
    }

    fn arrivals_from<'s>(&'s self, nav: &'s Nav, id: PlaceId) -> impl Iterator<Item = LinkId> + 's {
        self.arrivals.iter().copied().filter(move |&arrival| {
            let link = nav.link(arrival);
            link.from == id && !link.is_given_up()
        })
    }
}
