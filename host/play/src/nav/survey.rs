//! What each entity is to a traveller: a wall, a gate, a floor that comes and goes, a hazard,
//! a teleport or a push. What moves is found by watching forks of the world.

use super::Wiring;
use crate::Game;
use dotbsp_plugin::component::{EntityId, Pose, Space, Value, Vec3, World as _, direction};
use dotbsp_sim::collide::{Aabb, Mask, Piece};
use dotbsp_sim::{Blueprint, Entity};
use dotbsp_world::World;
use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use std::collections::{BTreeMap, BTreeSet};

/// How long the map is watched, left alone and with every mover started.
const IDLE_SECONDS: f64 = 45.0;
const STARTED_SECONDS: f64 = 15.0;
const MOST_GHOST_PIECES: usize = 1500;

pub(crate) struct Survey<'a> {
    pub blueprint: &'a Blueprint,
    pub things: Vec<Thing<'a>>,
    tree: Bvh,
    /// What changes with no help.
    pub restless: BTreeSet<EntityId>,
}

pub(crate) struct Thing<'a> {
    pub piece: Piece<'a>,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Also a liquid or a ladder, as its mask says.
    Fixed,
    /// Solid now, but it may move or go.
    Gate,
    /// It steers a body back out, and is no floor.
    Soft {
        may_change: bool,
    },
    /// A floor only when its entity is there.
    Ghost,
    Hurt {
        per_second: f64,
        may_stop: bool,
    },
    Teleport {
        to: Destination,
        is_on: bool,
        may_stop: bool,
    },
    Push(DVec3),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Destination {
    At(DVec3),
    By(DVec3),
}

impl Destination {
    pub fn of(self, origin: DVec3) -> DVec3 {
        match self {
            Self::At(point) => point,
            Self::By(offset) => origin + offset,
        }
    }
}

/// All of an entity that can stand in a body's way.
pub(crate) fn signature(world: &World, id: EntityId) -> Option<(Pose, bool, bool)> {
    world
        .entity(id)
        .map(|entity| (entity.pose, entity.is_solid(), entity.is_volume()))
}

/// A key as the engine reads a float.
pub(crate) fn number(entity: &Entity, key: &str) -> f32 {
    Value::from(entity.key(key).unwrap_or_default())
        .as_float()
        .unwrap_or_default()
}

pub(crate) fn fact(entity: &Entity, name: &str) -> Option<Value> {
    entity
        .facts()
        .into_iter()
        .find(|(known, _)| *known == name)
        .map(|(_, value)| value)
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
            things: Vec::new(),
            tree: Bvh::new(),
            restless: BTreeSet::new(),
        };
        let bulky: Vec<&Entity> = world
            .entities()
            .into_iter()
            .filter(|entity| world.physical_shape(entity.id).is_some())
            .collect();
        let mut asking = world.fork(game());
        survey.restless = survey.watch(world.fork(game()), &bulky, IDLE_SECONDS);

        let still: Vec<_> = bulky
            .iter()
            .copied()
            .filter(|entity| !survey.restless.contains(&entity.id))
            .collect();
        let mut started = world.fork(game());
        for entity in still
            .iter()
            .filter(|entity| wiring.may_change(world, entity.id))
        {
            let is_open =
                fact(entity, "stage").is_some_and(|stage| stage.as_text() == Some("open"));
            for input in if is_open {
                &["Close"][..]
            } else {
                &["Unlock", "Open", "GoUp", "StartForward"]
            } {
                started.send(entity.id, input, 0.0, Default::default());
            }
        }
        survey.watch(started, &still, STARTED_SECONDS);

        for entity in bulky {
            let may_change =
                wiring.may_change(world, entity.id) || survey.restless.contains(&entity.id);
            let may_stop =
                wiring.may_stop(world, entity.id) || survey.restless.contains(&entity.id);
            let Some(kind) = kind(&mut asking, entity, body, may_change, may_stop) else {
                continue;
            };
            let pieces = world.pieces_of(blueprint, entity.id).into_iter();
            let is_passable = !matches!(kind, Kind::Soft { .. })
                && entity.solidity == dotbsp_plugin::component::Solidity::Passable;
            survey.things.extend(
                pieces
                    .filter(|_| !is_passable)
                    .map(|piece| Thing { piece, kind }),
            );
        }
        let boxes: Vec<_> = survey
            .things
            .iter()
            .map(|thing| thing.piece.bounds.to_tree())
            .collect();
        survey.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        survey
    }

    /// With their numbers, in order.
    pub fn things_in(&self, bounds: Aabb) -> Vec<(u32, &Thing<'a>)> {
        let mut found: Vec<u32> = self.tree.intersect_aabb(&bounds.to_tree()).collect();
        found.sort_unstable();
        found
            .into_iter()
            .map(|at| (at, &self.things[at as usize]))
            .collect()
    }

    /// Leaves a ghost wherever a solid has been, and gives all that changed.
    fn watch(&mut self, mut fork: World, entities: &[&Entity], seconds: f64) -> BTreeSet<EntityId> {
        const EVERY: u64 = 5;
        let first: Vec<_> = entities
            .iter()
            .map(|entity| signature(&fork, entity.id))
            .collect();
        let (mut changed, mut visited) = (
            BTreeSet::new(),
            BTreeMap::<EntityId, (BTreeSet<[i32; 6]>, usize)>::new(),
        );
        for _ in 0..(seconds * fork.settings().rate) as u64 / EVERY {
            fork.advance(EVERY);
            for (entity, _) in entities
                .iter()
                .zip(&first)
                .filter(|(entity, first)| signature(&fork, entity.id) != **first)
            {
                changed.insert(entity.id);
                let Some(now) = fork.entity(entity.id).filter(|now| now.is_solid()) else {
                    continue;
                };
                let (poses, count) = visited.entry(now.id).or_default();
                let [at, ahead] = [
                    now.pose.origin / 16.0,
                    (now.pose.forward() + now.pose.turn(Vec3::Z) * 0.5) * 3.0,
                ]
                .map(|coarse| coarse.round().as_ivec3());
                if *count < MOST_GHOST_PIECES
                    && poses.insert([at.x, at.y, at.z, ahead.x, ahead.y, ahead.z])
                {
                    let is_a_floor = |piece: &Piece| {
                        piece.mask.meets(Mask::PLAYER)
                            && piece.bounds.half().truncate().min_element() >= 12.0
                    };
                    let floors: Vec<_> = fork
                        .pieces_of(self.blueprint, now.id)
                        .into_iter()
                        .filter(is_a_floor)
                        .collect();
                    *count += floors.len();
                    self.things.extend(floors.into_iter().map(|piece| Thing {
                        piece,
                        kind: Kind::Ghost,
                    }));
                }
            }
        }
        changed
    }
}

/// `asking` is a fork in which filters may be asked.
fn kind(
    asking: &mut World,
    entity: &Entity,
    body: EntityId,
    may_change: bool,
    may_stop: bool,
) -> Option<Kind> {
    let number = |key: &str| number(entity, key);
    let named = |world: &World, key: &str| world.find(entity.key(key)?).first().copied();
    let component = entity.component().unwrap_or_default();
    if entity.push_back().is_some_and(|strength| strength > 0.0) {
        return Some(Kind::Soft { may_change });
    }
    if !component.ends_with("_volume") {
        return match (entity.is_solid(), may_change) {
            (true, false) => Some(Kind::Fixed),
            (true, true) => Some(Kind::Gate),
            (false, true) if component.starts_with("toggle_") => Some(Kind::Ghost),
            (false, _) => None,
        };
    }
    let is_for_players = number("spawnflags") as i32 & (1 | 64 | 512) != 0;
    let passes = named(asking, "filtername")
        .is_none_or(|filter| asking.passes(filter, Some(body), None) != Some(false));
    let origin = |key: &str| Some(asking.pose(named(asking, key)?)?.origin.as_dvec3());
    match component {
        _ if !is_for_players || !passes => None,
        "hurt_volume" if entity.is_volume() && number("damage") > 0.0 => Some(Kind::Hurt {
            per_second: number("damage").into(),
            may_stop,
        }),
        "teleport_volume" if entity.is_volume() || may_change => {
            let to = origin("landmark").map_or(Destination::At(origin("target")?), |landmark| {
                Destination::By(origin("target").unwrap_or(landmark) - landmark)
            });
            Some(Kind::Teleport {
                to,
                is_on: entity.is_volume(),
                may_stop,
            })
        }
        "push_volume" if entity.is_volume() => {
            let speed = if number("speed") == 0.0 {
                100.0
            } else {
                number("speed")
            };
            Some(Kind::Push(
                (direction(Value::from(entity.key("pushdir").unwrap_or_default()).as_vector()?)
                    * speed)
                    .into(),
            ))
        }
        _ => None,
    }
}
