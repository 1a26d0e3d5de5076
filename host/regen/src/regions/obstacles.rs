//! What is in a player's way as the map starts: walls, doors, teleports and hazards.

use super::{CROUCHED_HEIGHT, MARGIN, number, target_of, text};
use dotbsp_manifest::space::{self, Bounds};
use dotbsp_manifest::{Entity, Hull, HullKind, Manifest, Treatment};
use dotbsp_plugin::component::name_matches;
use dotbsp_plugin::regions::RegionKind;
use glam::{Affine3A, Vec3, Vec4};
use std::collections::BTreeSet;

const MOVERS: &[&str] = &[
    "door",
    "rotating_door",
    "move_linear",
    "platform",
    "rotor",
    "track_train",
    "train",
];
/// The inputs that can take an entity out of the way.
const CLEARING_INPUTS: &[&str] = &[
    "kill",
    "killhierarchy",
    "disable",
    "toggle",
    "break",
    "sethealth",
    "removehealth",
];
/// Damage a second from which a volume counts as deadly.
const DEADLY: f32 = 40.0;
/// A breakable with more health is meant as a wall.
const STURDY: f32 = 1000.0;
/// The half width of the engine's world.
const WORLD: f32 = 32768.0;

/// A convex piece, grown sideways by [`MARGIN`].
pub(super) struct Obstacle {
    /// What the room inside it is. `None` for a wall.
    pub kind: Option<RegionKind>,
    pub entity: Option<u32>,
    pub bounds: Bounds,
    /// Those of its planes that are not sides of its bounds.
    pub slanted: Vec<Vec4>,
}

impl Obstacle {
    /// Its true shape, if that is a box and stops a player.
    pub fn solid_box(&self) -> Option<Bounds> {
        let is_solid = matches!(self.kind, None | Some(RegionKind::Door));
        let margin = Vec3::new(MARGIN, MARGIN, 0.0);
        (is_solid && self.slanted.is_empty())
            .then(|| Bounds(self.bounds.0 + margin, self.bounds.1 - margin))
    }
}

pub(super) fn gather(manifest: &Manifest) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    let world = manifest.brush_models.iter().take(1);
    for hull in world.flat_map(|model| &model.hulls) {
        if hull.solid {
            obstacles.extend(of_hull(hull, Affine3A::IDENTITY));
        }
    }
    let clearable = Clearable::in_map(manifest);
    for entity in manifest.entities.iter().filter(|entity| !entity.skybox) {
        let Some(model) = entity.brush_model else {
            continue;
        };
        let may_go = clearable.holds(entity);
        let pose = space::pose(entity.origin, entity.angles);
        for hull in &manifest.brush_models[model as usize].hulls {
            let kind = if hull.kind == HullKind::Trigger && !may_go {
                let Some(kind) = trigger_kind(manifest, entity, hull) else {
                    continue;
                };
                Some(kind)
            } else if hull.solid && is_solid(entity) {
                (may_go || gives_way(entity)).then_some(RegionKind::Door)
            } else {
                continue;
            };
            obstacles.extend(of_hull(hull, pose).map(|obstacle| Obstacle {
                kind,
                entity: kind.map(|_| entity.index),
                ..obstacle
            }));
        }
    }
    for patch in &manifest.terrain {
        let corners = |triangle: &[u32; 3]| triangle.map(|point| patch.points[point as usize]);
        obstacles.extend(patch.triangles.iter().map(corners).filter_map(of_triangle));
    }
    obstacles.extend(lid(manifest, &obstacles));
    obstacles
}

/// A ceiling for a map that has none over its spawns. Only the room under a ceiling becomes regions.
fn lid(manifest: &Manifest, obstacles: &[Obstacle]) -> Option<Obstacle> {
    const HEADROOM: f32 = 512.0;
    let mut spawns = manifest
        .entities
        .iter()
        .filter(|entity| entity.treatment == Treatment::Spawn);
    let is_covered = |spawn: &Entity| {
        let above = Bounds(
            spawn.origin + Vec3::Z * CROUCHED_HEIGHT,
            spawn.origin.with_z(WORLD),
        );
        obstacles
            .iter()
            .any(|obstacle| obstacle.kind.is_none() && obstacle.bounds.touches(&above))
    };
    if spawns.any(is_covered) {
        return None;
    }
    let Bounds(low, high) =
        Bounds::around(obstacles.iter().flat_map(|it| [it.bounds.0, it.bounds.1]))?;
    let height = high.z + HEADROOM;
    wall(
        Bounds(low.with_z(height), high.with_z(height)),
        std::iter::empty(),
    )
}

/// The names that a link or a template can take out of the way, in lower case.
struct Clearable {
    names: BTreeSet<String>,
    patterns: Vec<String>,
}

impl Clearable {
    fn in_map(manifest: &Manifest) -> Self {
        let mut names = BTreeSet::new();
        for entity in &manifest.entities {
            for link in &entity.links {
                if CLEARING_INPUTS.contains(&link.input.to_lowercase().as_str()) {
                    names.insert(link.target.to_lowercase());
                }
            }
            if entity.component == "point_template" {
                let members = entity.keys.iter();
                let members = members.filter(|(key, _)| name_matches("template*", key));
                names.extend(members.map(|(_, name)| name.to_lowercase()));
            }
        }
        let patterns = names.iter().filter(|name| name.contains('*'));
        Self {
            patterns: patterns.cloned().collect(),
            names,
        }
    }

    /// What has a parent moves with it, so it counts too.
    fn holds(&self, entity: &Entity) -> bool {
        let is_named = |name: &str| {
            self.names.contains(&name.to_lowercase())
                || self.patterns.iter().any(|known| name_matches(known, name))
        };
        entity.parentname.is_some() || entity.targetname.as_deref().is_some_and(is_named)
    }
}

fn has_flag(entity: &Entity, bits: i32) -> bool {
    number(entity, "spawnflags") as i32 & bits != 0
}

fn is_solid(entity: &Entity) -> bool {
    match entity.component.as_str() {
        "toggle_brush" => match number(entity, "Solidity") as i32 {
            1 => false,
            2 => true,
            _ => number(entity, "StartDisabled") == 0.0,
        },
        "toggle_wall" => !has_flag(entity, 1),
        "door" | "rotating_door" => !has_flag(entity, 4 | 8),
        "move_linear" | "track_train" => !has_flag(entity, 8),
        "rotor" => !has_flag(entity, 64),
        "conveyor" => !has_flag(entity, 2),
        _ => true,
    }
}

/// Whether it moves, or a player can break it.
fn gives_way(entity: &Entity) -> bool {
    const ONLY_BY_INPUT: i32 = 1;
    const BY_TOUCH_OR_WEIGHT: i32 = 2 | 4;
    const UNBREAKABLE_GLASS: f32 = 7.0;
    match entity.component.as_str() {
        "breakable" if entity.classname.eq_ignore_ascii_case("func_breakable") => {
            let is_weak = (1.0..=STURDY).contains(&number(entity, "health"));
            (is_weak || has_flag(entity, BY_TOUCH_OR_WEIGHT))
                && !has_flag(entity, ONLY_BY_INPUT)
                && number(entity, "material") != UNBREAKABLE_GLASS
        }
        "breakable" | "breakable_sheet" => true,
        component => MOVERS.contains(&component),
    }
}

/// `None` for a trigger that a player can pass through.
fn trigger_kind(manifest: &Manifest, entity: &Entity, hull: &Hull) -> Option<RegionKind> {
    const ADMITS_PLAYERS: i32 = 1 | 64;
    if !has_flag(entity, ADMITS_PLAYERS) || number(entity, "StartDisabled") != 0.0 {
        return None;
    }
    // With a filter, only one that lies like a net under the course is taken to catch everyone.
    let size = Bounds::around(hull.points.iter().copied())?.size();
    let is_a_net = size.x.min(size.y) >= 192.0 && size.z <= 64.0;
    if !text(entity, "filtername").is_empty() && !is_a_net {
        return None;
    }
    match entity.component.as_str() {
        "teleport_volume" => target_of(manifest, entity).map(|_| RegionKind::Teleport),
        "hurt_volume" if number(entity, "damage") >= DEADLY => Some(RegionKind::Hazard),
        _ => None,
    }
}

fn of_hull(hull: &Hull, pose: Affine3A) -> Option<Obstacle> {
    let points = hull.points.iter();
    let bounds = Bounds::around(points.map(|&point| pose.transform_point3(point)))?;
    let planes = hull.planes.iter().map(|&[x, y, z, distance]| {
        let normal = pose.transform_vector3(Vec3::new(x, y, z));
        normal.extend(distance + normal.dot(pose.translation.into()))
    });
    wall(bounds, planes)
}

fn of_triangle([a, b, c]: [Vec3; 3]) -> Option<Obstacle> {
    let front = (b - a).cross(c - a).try_normalize()?;
    let through = |normal: Vec3, point: Vec3| normal.extend(normal.dot(point));
    let edge = |from: Vec3, to: Vec3| through((to - from).cross(front).normalize(), from);
    let Bounds(low, high) = Bounds::around([a, b, c])?;
    let planes = [
        through(front, a),
        through(-front, a - front),
        edge(a, b),
        edge(b, c),
        edge(c, a),
    ];
    wall(Bounds(low - Vec3::Z, high), planes.into_iter())
}

fn wall(Bounds(low, high): Bounds, planes: impl Iterator<Item = Vec4>) -> Option<Obstacle> {
    let margin = Vec3::new(MARGIN, MARGIN, 0.0);
    let slanted = planes
        .filter(|plane| plane.truncate().abs().max_element() < 0.99999)
        .map(|plane| plane + Vec4::W * plane.truncate().abs().dot(margin));
    let limit = Vec3::splat(WORLD);
    let bounds = Bounds((low - margin).max(-limit), (high + margin).min(limit));
    bounds.0.cmple(bounds.1).all().then(|| Obstacle {
        kind: None,
        entity: None,
        bounds,
        slanted: slanted.collect(),
    })
}
