//! A still picture of a world's entities, with the floors that they bring as they move.
//! What moves is found by watching forks of the world.

use super::features::{Carry, Effect, Reader};
use super::portal::Portal;
use super::wiring::Wiring;
use crate::Game;
use crate::nature::{Nature, Signature, fact, is_a_harmful_beam, is_on, signature};
use dotbsp_plugin::component::{EntityId, Ladder, Pose, Space as _, World as _};
use dotbsp_sim::collide::{Aabb, Mask, Nearby, Piece};
use dotbsp_sim::{Blueprint, Entity};
use dotbsp_world::World;
use glam::{IVec3, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use std::collections::{BTreeMap, BTreeSet};

/// How long the map is watched: left alone, and with every mover started.
const IDLE_SECONDS: f64 = 45.0;
const STARTED_SECONDS: f64 = 15.0;
const TICKS_BETWEEN_LOOKS: u64 = 4;
/// The most floors that are kept of one entity's way.
const MOST_GHOSTS: usize = 1500;
/// A narrower piece of a mover is not worth standing on.
const LEAST_GHOST_WIDTH: f64 = 16.0;
const STARTING_INPUTS: [&str; 4] = ["Unlock", "Open", "GoUp", "StartForward"];

pub(crate) type FeatureId = u32;

pub(crate) struct Survey<'a> {
    pub blueprint: &'a Blueprint,
    pub features: Vec<Feature<'a>>,
    /// What changes with no help.
    pub restless: BTreeSet<EntityId>,
    /// How each entity that has a shape was found.
    pub signatures: BTreeMap<EntityId, Signature>,
    /// The ladders that hold the feet to a line, and their exits.
    pub lines: Vec<(EntityId, Ladder)>,
    tree: Bvh,
}

/// One convex piece of an entity, and what it does.
pub(crate) struct Feature<'a> {
    pub piece: Piece<'a>,
    pub entity: EntityId,
    pub effect: Effect,
}

/// All that lies in a box.
#[derive(Default)]
pub(crate) struct Locality<'a> {
    /// Walls, liquids and ladders that never change.
    pub fixed: Nearby<'a>,
    /// Everything else, in rising order.
    pub features: Vec<FeatureId>,
}

impl Feature<'_> {
    /// Whether it stops a body as things stand.
    pub fn is_solid(&self) -> bool {
        matches!(self.effect, Effect::Gate | Effect::Yielding)
            && self.piece.mask.meets(Mask::PLAYER)
    }

    /// Whether a body would rather crouch than put its head in it.
    pub fn is_to_be_avoided(&self) -> bool {
        self.is_solid()
            || matches!(
                self.effect,
                Effect::Hurt { .. } | Effect::Teleport { is_on: true, .. }
            )
    }
}

impl<'a> Survey<'a> {
    pub fn new(
        world: &World,
        blueprint: &'a Blueprint,
        body: EntityId,
        wiring: &Wiring,
        game: Game,
    ) -> Self {
        let mut survey = Self {
            blueprint,
            features: Vec::new(),
            restless: BTreeSet::new(),
            signatures: BTreeMap::new(),
            lines: world.ladders().to_vec(),
            tree: Bvh::new(),
        };
        let mut shaped = world.entities();
        shaped.retain(|entity| {
            is_a_harmful_beam(entity) || world.physical_shape(entity.id).is_some()
        });
        survey.restless = survey.watch(world.fork(game()), &shaped, IDLE_SECONDS);

        let mut still = shaped.clone();
        still.retain(|entity| {
            !survey.restless.contains(&entity.id) && wiring.may_change(world, entity.id)
        });
        if !still.is_empty() {
            survey.watch(started(world, &still, game), &still, STARTED_SECONDS);
        }

        let mut reader = Reader {
            world: world.fork(game()),
            body,
            wiring,
        };
        for entity in shaped {
            survey
                .signatures
                .extend(signature(world, entity.id).map(|found| (entity.id, found)));
            for effect in reader.effects(entity, survey.restless.contains(&entity.id)) {
                let pieces = match Nature::of(entity) {
                    Nature::Beam => reader.pieces_of_beam(entity),
                    _ => world.pieces_of(blueprint, entity.id),
                };
                survey.add(entity.id, &effect, pieces);
            }
        }
        for &(entity, ladder) in world.ladders() {
            if let Ladder::Box(bounds) = ladder {
                let mut piece = Piece::of_box(bounds.into());
                piece.mask = Mask::LADDER;
                survey.add(entity, &Effect::Fixed, vec![piece]);
            }
        }
        survey.add_portals(world);
        let features = survey.features.iter();
        let boxes = Vec::from_iter(features.map(|feature| feature.piece.bounds.to_tree()));
        survey.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        survey
    }

    pub fn feature(&self, id: FeatureId) -> &Feature<'a> {
        &self.features[id as usize]
    }

    /// In rising order.
    pub fn features_in(&self, bounds: Aabb) -> Vec<FeatureId> {
        let mut found = Vec::from_iter(self.tree.intersect_aabb(&bounds.to_tree()));
        found.sort_unstable();
        found
    }

    pub fn around(&self, bounds: Aabb) -> Locality<'a> {
        let mut pieces = self.blueprint.scenery.within(bounds);
        let mut features = Vec::new();
        for id in self.features_in(bounds) {
            let feature = self.feature(id);
            // Water and ladders that move are taken as they now stand.
            let is_no_wall = matches!(feature.effect, Effect::Gate | Effect::Yielding)
                && !feature.piece.mask.meets(Mask::PLAYER);
            if feature.effect == Effect::Fixed || is_no_wall {
                pieces.push(feature.piece);
            } else {
                features.push(id);
            }
        }
        Locality {
            fixed: Nearby { pieces },
            features,
        }
    }

    fn add(&mut self, entity: EntityId, effect: &Effect, pieces: Vec<Piece<'a>>) {
        self.features
            .extend(pieces.into_iter().map(|piece| Feature {
                piece,
                entity,
                effect: effect.clone(),
            }));
    }

    fn add_portals(&mut self, world: &World) {
        for door in world.entities() {
            if Nature::of(door) == Nature::Portal
                && door.enabled
                && let Some(portal) = Portal::of(world, door)
            {
                let effect = Effect::Teleport {
                    carry: Carry::Portal(portal),
                    is_on: true,
                    may_stop: false,
                };
                self.add(door.id, &effect, vec![Piece::of_box(portal.bounds())]);
            }
        }
    }

    /// Runs a fork, and leaves a ghost wherever a solid has been. Returns all that changed.
    fn watch(&mut self, mut fork: World, entities: &[&Entity], seconds: f64) -> BTreeSet<EntityId> {
        let mut last = Vec::from_iter(entities.iter().map(|entity| signature(&fork, entity.id)));
        let mut changed = BTreeSet::new();
        let mut visited = BTreeSet::new();
        let mut ghost_counts = BTreeMap::<EntityId, usize>::new();
        for _ in 0..(seconds * fork.settings().rate) as u64 / TICKS_BETWEEN_LOOKS {
            fork.advance(TICKS_BETWEEN_LOOKS);
            for (entity, last) in entities.iter().zip(&mut last) {
                let now = signature(&fork, entity.id);
                if std::mem::replace(last, now) == now {
                    continue;
                }
                // A prop that only settles or trembles opens no way.
                if let Some((pose, is_solid, is_volume)) = now
                    && (is_solid, is_volume) == (entity.is_solid(), is_on(entity))
                    && is_hardly_moved(entity.pose, pose)
                {
                    continue;
                }
                changed.insert(entity.id);
                let count = ghost_counts.entry(entity.id).or_default();
                if let Some((pose, true, _)) = now
                    && *count < MOST_GHOSTS
                    && visited.insert((entity.id, coarsely(pose)))
                {
                    let mut floors = fork.pieces_of(self.blueprint, entity.id);
                    floors.retain(is_worth_standing_on);
                    *count += floors.len();
                    self.add(entity.id, &Effect::Ghost, floors);
                }
            }
        }
        changed
    }
}

/// A fork in which these entities have been told to move.
fn started(world: &World, entities: &[&Entity], game: Game) -> World {
    let mut fork = world.fork(game());
    for entity in entities {
        let is_open = fact(entity, "stage").is_some_and(|stage| stage.as_text() == Some("open"));
        let inputs = if is_open {
            &["Close"][..]
        } else {
            &STARTING_INPUTS
        };
        for input in inputs {
            fork.send(entity.id, input, 0.0, Default::default());
        }
    }
    fork
}

/// Equal for poses that lie within about 16 units and 20 degrees.
fn coarsely(pose: Pose) -> [[i32; 3]; 2] {
    let turn = (pose.forward() + pose.turn(Vec3::Z) * 0.5) * 3.0;
    [pose.origin / 16.0, turn].map(|vector| IVec3::to_array(&vector.round().as_ivec3()))
}

fn is_hardly_moved(before: Pose, now: Pose) -> bool {
    let is_turned = |axis| before.turn(axis).distance(now.turn(axis)) > 0.1;
    before.origin.distance(now.origin) < 6.0 && !is_turned(Vec3::X) && !is_turned(Vec3::Z)
}

fn is_worth_standing_on(piece: &Piece) -> bool {
    piece.mask.meets(Mask::PLAYER)
        && piece.bounds.half().truncate().min_element() * 2.0 >= LEAST_GHOST_WIDTH
}
