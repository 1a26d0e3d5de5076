//! The places where a body can be, on a grid, and the steps between neighbours.
//!
//! The grid is half a hull fine, so two free neighbours leave no room for a wall between them.

use super::Nav;
use super::leaps::Edge;
use super::survey::{Kind, Thing};
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::collide::{Aabb, Mask, Nearby, Piece, SKIN};
use dotbsp_sim::movement::{WALKABLE, hull};
use glam::{DVec2, DVec3, IVec2, dvec3};
use std::ops::Range;

pub(crate) type NodeId = u32;

pub(super) const CELL: f64 = 16.0;
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// A hazard that never stops is a wall if it does this much a second.
const DEADLY: f64 = 40.0;
/// Under water, the height between two places.
const DEPTH_STEP: f64 = 48.0;
const WORLD_HEIGHT: f64 = 1e5;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    /// The feet.
    pub at: DVec3,
    pub medium: Medium,
    /// There is only room to crouch.
    pub is_low: bool,
    /// What must move, stop or arrive before a body can be here.
    pub gate: Option<EntityId>,
    /// Added to the cost of coming here.
    pub harm: f32,
    /// Where a body that comes here is sent, and what must be switched for it to be sent or not.
    pub teleport: Option<(DVec3, Option<EntityId>, bool)>,
    pub is_pushed: bool,
    /// The thing that it stands on, if that is an entity's.
    pub(super) floor: Option<u32>,
    pub(super) cell: IVec2,
    /// It stands off its cell's middle, against a wall.
    is_nudged: bool,
    steps: Option<[Option<NodeId>; 4]>,
    pub(super) edges: Option<Vec<Edge>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Ground,
    Water,
    /// Inside a teleport that has no floor: somewhere to leap at.
    Air,
}

impl Node {
    /// It is in a teleport that is on.
    pub fn is_sent_away(&self) -> bool {
        self.teleport.is_some_and(|(.., is_on)| is_on)
    }
}

pub(super) fn cell_of(point: DVec3) -> IVec2 {
    (point.truncate() / CELL).floor().as_ivec2()
}

impl<'a> Nav<'a> {
    /// The places in one cell, at every height.
    pub(super) fn column(&mut self, cell: IVec2) -> Range<NodeId> {
        if let Some(known) = self.columns.get(&cell) {
            return known.clone();
        }
        let start = self.nodes.len() as NodeId;
        self.nodes.extend(self.sample(cell));
        self.columns.insert(cell, start..self.nodes.len() as NodeId);
        start..self.nodes.len() as NodeId
    }

    /// The places around a point, nearest first.
    pub fn around(&mut self, point: DVec3, height: f64) -> Vec<NodeId> {
        let cells = (-1..=1).flat_map(|x| (-1..=1).map(move |y| cell_of(point) + IVec2::new(x, y)));
        let mut found: Vec<NodeId> = cells.flat_map(|cell| self.column(cell)).collect();
        let distance =
            |id: &NodeId| ((self.node(*id).at - point) * dvec3(1.0, 1.0, 2.0)).length_squared();
        found.retain(|&id| {
            (self.node(id).at.z - point.z).abs() <= height && self.node(id).medium != Medium::Air
        });
        found.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        found
    }

    /// The neighbour that a body walks or swims to on each side.
    pub(super) fn steps(&mut self, id: NodeId) -> [Option<NodeId>; 4] {
        if let Some(known) = self.node(id).steps {
            return known;
        }
        let steps = SIDES.map(|side| {
            let column = self.column(self.node(id).cell + side);
            let rise = |other: &NodeId| (self.node(*other).at.z - self.node(id).at.z).abs();
            // A floor that is always there comes before one that may not be.
            let rank = |other: &NodeId| {
                rise(other)
                    + if self
                        .node(*other)
                        .gate
                        .is_some_and(|gate| Some(gate) != self.node(id).gate)
                    {
                        2.0 * self.profile.step
                    } else {
                        0.0
                    }
            };
            column
                .filter(|&other| self.can_step(self.node(id), self.node(other)))
                .min_by(|a, b| rank(a).total_cmp(&rank(b)))
        });
        self.nodes[id as usize].steps = Some(steps);
        steps
    }

    /// Whether walking on from here leads nowhere, or to trouble.
    pub(super) fn is_edge(&mut self, id: NodeId, side: usize) -> bool {
        let Some(next) = self.steps(id)[side] else {
            return true;
        };
        let (here, next) = (self.node(id), self.node(next));
        next.is_sent_away()
            || (next.harm > 0.0 && here.harm == 0.0)
            || (next.gate.is_some() && next.gate != here.gate)
    }

    /// What is solid for good, and the entities' things that `counts`.
    pub(super) fn solids(&self, bounds: Aabb, counts: impl Fn(u32, &Thing) -> bool) -> Nearby<'a> {
        let mut pieces = self.survey.blueprint.scenery.within(bounds);
        let things = self
            .survey
            .things_in(bounds)
            .into_iter()
            .filter(|(at, thing)| thing.kind == Kind::Fixed || counts(*at, thing));
        pieces.extend(things.map(|(_, thing)| thing.piece));
        Nearby { pieces }
    }

    fn can_step(&self, from: &Node, to: &Node) -> bool {
        let (rise, step) = (to.at.z - from.at.z, self.profile.step + 0.5);
        match (from.medium, to.medium) {
            (Medium::Air, _) | (_, Medium::Air) => return false,
            (Medium::Ground, Medium::Ground) if rise.abs() > 2.0 * step => return false,
            (Medium::Ground, Medium::Ground)
                if rise.abs() <= step && !from.is_nudged && !to.is_nudged =>
            {
                return true;
            }
            (Medium::Ground, Medium::Ground) => {}
            (Medium::Water, Medium::Ground) => {
                return (-DEPTH_STEP..=self.profile.eye_height + 8.0).contains(&rise);
            }
            (_, Medium::Water) => return rise.abs() <= DEPTH_STEP,
        }
        // Steep stairs have a tread half-way, and a place against a wall may have a corner in the way.
        let (low, high) = if rise > 0.0 {
            (from.at, to.at)
        } else {
            (to.at, from.at)
        };
        let body = hull(&self.profile, true);
        let near = self.solids(
            body.moved(low).swept(high - low).grown(DVec3::ONE),
            |at, _| [from.floor, to.floor].contains(&Some(at)),
        );
        let start = body.moved(low.with_z(high.z + 0.1));
        let half_way = || {
            near.sweep(
                &start.moved((high - low).with_z(0.0) / 2.0),
                DVec3::NEG_Z * rise.abs(),
                Mask::PLAYER,
            )
        };
        let has_tread = || {
            [half_way().share, 1.0 - half_way().share]
                .iter()
                .all(|share| share * rise.abs() <= step)
                && half_way().normal.z >= WALKABLE
        };
        near.sweep(&start, (high - low).with_z(0.0), Mask::PLAYER)
            .piece
            .is_none()
            && (rise.abs() <= step || has_tread())
    }

    fn sample(&self, cell: IVec2) -> Vec<Node> {
        let (middle, body) = ((cell.as_dvec2() + 0.5) * CELL, hull(&self.profile, true));
        let shaft = Aabb::point(middle.extend(0.0))
            .grown(body.half().truncate().extend(WORLD_HEIGHT) + CELL);
        let (walls, things) = (
            self.solids(shaft, |_, _| false),
            self.survey.things_in(shaft),
        );
        let footprint = body.moved(middle.extend(0.0));
        let landing = |piece: &Piece| {
            let has_grip = (piece.bounds.high.min(footprint.high)
                - piece.bounds.low.max(footprint.low))
            .truncate()
            .cmpgt(DVec2::splat(1.0))
            .all();
            let (height, normal) = (piece.mask.meets(Mask::PLAYER) && has_grip)
                .then(|| piece.landing(&footprint))??;
            (normal.z >= WALKABLE).then_some(height)
        };
        let of_kind = |kind: Kind| {
            things
                .iter()
                .filter(move |(_, thing)| thing.kind == kind)
                .map(move |(at, thing)| (&thing.piece, Some(*at), kind))
        };
        // A real floor comes before a ghost at the same height.
        let floors = walls
            .pieces
            .iter()
            .map(|piece| (piece, None, Kind::Fixed))
            .chain(of_kind(Kind::Gate))
            .chain(of_kind(Kind::Ghost));

        let (mut nodes, mut tried) = (Vec::<Node>::new(), Vec::new());
        for (piece, floor, kind) in floors {
            let is_new = |height: f64, tried: &[f64]| {
                tried.iter().all(|known| {
                    (known - height).abs() > if kind == Kind::Ghost { 8.0 } else { 0.01 }
                })
            };
            let Some(height) = (kind != Kind::Ghost || is_new(piece.bounds.high.z, &tried))
                .then(|| landing(piece))
                .flatten()
                .filter(|&height| is_new(height, &tried))
            else {
                continue;
            };
            let at = self.fit(&walls, middle.extend(height), floor);
            tried.extend((at.is_some() || kind == Kind::Ghost).then_some(height));
            nodes.extend(
                at.and_then(|at| self.describe(cell, at, Medium::Ground, floor, &walls, &things)),
            );
        }
        let liquids = walls.pieces.iter().chain(
            things
                .iter()
                .filter(|(_, thing)| thing.kind == Kind::Gate)
                .map(|(_, thing)| &thing.piece),
        );
        for liquid in liquids.filter(|piece| piece.mask.meets(Mask::LIQUID)) {
            let heights = std::iter::successors(
                Some(liquid.bounds.high.z - self.profile.height * 0.6),
                |height| Some(height - DEPTH_STEP),
            );
            for at in heights
                .take_while(|&height| height > liquid.bounds.low.z - DEPTH_STEP / 2.0)
                .take(32)
                .map(|height| middle.extend(height))
            {
                let is_wet =
                    liquid.overlaps(&Aabb::point(at + DVec3::Z * self.profile.height / 2.0));
                if is_wet
                    && nodes.iter().all(|known| (known.at.z - at.z).abs() > 8.0)
                    && walls.overlap(&body.moved(at), Mask::PLAYER).is_none()
                {
                    nodes.extend(self.describe(cell, at, Medium::Water, None, &walls, &things));
                }
            }
        }
        for (_, thing) in things.iter().filter(|(_, thing)| {
            matches!(thing.kind, Kind::Teleport { .. })
                && cell_of(thing.piece.bounds.centre()) == cell
        }) {
            let at = thing.piece.bounds.centre() - DVec3::Z * body.half().z;
            nodes.extend(self.describe(cell, at, Medium::Air, None, &walls, &things));
        }
        nodes
    }

    /// A place that a wall overlaps a little is moved clear, unless the next cell serves as well.
    fn fit(&self, walls: &Nearby, spot: DVec3, floor: Option<u32>) -> Option<DVec3> {
        let (body, mut nudge) = (hull(&self.profile, true).moved(spot), DVec3::ZERO);
        let stands = |nudge: DVec3| {
            let own = Nearby {
                pieces: floor
                    .map(|at| self.survey.things[at as usize].piece)
                    .into_iter()
                    .collect(),
            };
            [walls, &own].iter().any(|near| {
                Some(near.sweep(
                    &body.moved(nudge),
                    DVec3::NEG_Z * self.profile.step,
                    Mask::PLAYER,
                ))
                .is_some_and(|below| !below.is_stuck && below.normal.z >= WALKABLE)
            })
        };
        // A doorway's teleport may be too thin for any other place to touch.
        let is_in_a_teleport = |nudge: DVec3| {
            let touches = |thing: &Thing, by: DVec3| {
                matches!(thing.kind, Kind::Teleport { .. }) && thing.piece.overlaps(&body.moved(by))
            };
            self.survey.things_in(body).iter().any(|(_, thing)| {
                touches(thing, nudge) && !touches(thing, nudge.normalize() * CELL)
            })
        };
        for _ in 0..3 {
            let Some(out) =
                walls.way_out(&body.moved(nudge), |piece| piece.mask.meets(Mask::PLAYER))
            else {
                let next = nudge.map(|part| {
                    if part.abs() < 1e-3 {
                        0.0
                    } else {
                        (CELL - 2.0).copysign(part)
                    }
                });
                return (nudge == DVec3::ZERO
                    || (stands(nudge)
                        && (nudge.length() < CELL / 4.0
                            || !stands(next)
                            || is_in_a_teleport(nudge))))
                .then_some(spot + nudge);
            };
            nudge += out;
            if out.z.abs() > 1e-3 || nudge.abs().max_element() > CELL / 2.0 + 2.0 * SKIN {
                break;
            }
        }
        None
    }

    /// `None` where a body would die.
    fn describe(
        &self,
        cell: IVec2,
        at: DVec3,
        medium: Medium,
        floor: Option<u32>,
        walls: &Nearby,
        things: &[(u32, &Thing)],
    ) -> Option<Node> {
        let is_low = walls
            .overlap(&hull(&self.profile, false).moved(at), Mask::PLAYER)
            .is_some();
        let is_nudged = at.truncate() != (cell.as_dvec2() + 0.5) * CELL;
        let is_wet = walls
            .overlap(
                &Aabb::point(at + DVec3::Z * self.profile.height / 2.0),
                Mask::LIQUID,
            )
            .is_some();
        let medium = if is_wet && medium == Medium::Ground {
            Medium::Water
        } else {
            medium
        };
        let mut node = Node {
            at,
            medium,
            is_low,
            gate: None,
            harm: 0.0,
            teleport: None,
            is_pushed: false,
            floor,
            cell,
            is_nudged,
            steps: None,
            edges: None,
        };
        let (body, crouched) = (
            hull(&self.profile, is_low).moved(at),
            hull(&self.profile, true).moved(at),
        );
        if let Some(thing) = floor.map(|at| &self.survey.things[at as usize]) {
            node.gate = thing
                .piece
                .owner
                .filter(|owner| thing.kind == Kind::Ghost || self.survey.restless.contains(owner));
        }
        let (ridden, mut is_deadly) = (node.gate, false);
        for (_, thing) in things.iter().filter(|(_, thing)| {
            !matches!(thing.kind, Kind::Fixed | Kind::Ghost) && thing.piece.overlaps(&body)
        }) {
            let owner = thing.piece.owner;
            match thing.kind {
                Kind::Gate if !thing.piece.mask.meets(Mask::PLAYER) || owner == ridden => {}
                Kind::Gate | Kind::Hurt { .. } if !thing.piece.overlaps(&crouched) => {
                    node.is_low = true
                }
                // Inside one part of what it stands on, it is nowhere.
                Kind::Gate
                    if floor
                        .is_some_and(|at| self.survey.things[at as usize].piece.owner == owner) =>
                {
                    return None;
                }
                Kind::Soft { may_change: false } => return None,
                Kind::Gate | Kind::Soft { .. } | Kind::Hurt { may_stop: true, .. } => {
                    node.gate = node
                        .gate
                        .filter(|gate| !self.survey.restless.contains(gate))
                        .or(owner)
                }
                Kind::Hurt { per_second, .. } if per_second >= DEADLY => is_deadly = true,
                Kind::Hurt { per_second, .. } => node.harm += 20.0 + 4.0 * per_second as f32,
                Kind::Teleport {
                    to,
                    is_on,
                    may_stop,
                } if is_on || node.teleport.is_none() => {
                    node.teleport = Some((to.of(at), owner.filter(|_| may_stop || !is_on), is_on))
                }
                Kind::Push(_) => node.is_pushed = true,
                _ => {}
            }
        }
        (!is_deadly).then_some(node)
    }
}
