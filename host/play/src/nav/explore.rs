//! The search outward from a body, and the cost from each place that it reached to the goal.

use super::{Medium, Nav, Node, NodeId, Way};

use dotbsp_plugin::component::EntityId;
use glam::DVec3;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// How far past the goal the search goes, so that a body that strays still has a way.
const MARGIN: f32 = 400.0;
/// Keeps paths off walls and ledges.
const EDGE_COST: f32 = 6.0;
/// An open map with no way to the goal ends here.
const MOST_NODES: usize = 3_000_000;

/// A move to a neighbour.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hop {
    pub from: NodeId,
    pub to: NodeId,
    /// `None` for a step, and else the edge's number and way.
    pub way: Option<(usize, Way)>,
    /// What must change for it to be made.
    pub gate: Option<EntityId>,
}

#[derive(Default)]
pub(crate) struct Field {
    /// Each place with its cost from the start, cheapest first.
    pub reached: Vec<(NodeId, f32)>,
    /// For each place, its cost to the goal and the first move.
    onward: Vec<Option<(f32, Option<Move>)>>,
}

#[derive(Clone, Copy)]
struct Move {
    from: NodeId,
    to: NodeId,
    edge: Option<u32>,
    cost: f32,
}

/// Costs are never negative, so their bits sort as they do.
type Queue<T> = BinaryHeap<Reverse<(u32, T)>>;

impl Field {
    pub fn cost(&self, id: NodeId) -> Option<f32> {
        Some(self.onward.get(id as usize)?.as_ref()?.0)
    }

    pub fn path<'f>(&'f self, nav: &'f Nav, from: NodeId) -> impl Iterator<Item = Hop> + 'f {
        let next = |id: NodeId| self.onward.get(id as usize)?.as_ref()?.1;
        std::iter::successors(next(from), move |last| next(last.to)).map(
            |Move { from, to, edge, .. }| {
                let way = edge.and_then(|at| {
                    Some((at as usize, nav.node(from).edges.as_ref()?[at as usize].way))
                });
                Hop {
                    from,
                    to,
                    way,
                    gate: gate(nav.node(from), nav.node(to), way.map(|(_, way)| way)).flatten(),
                }
            },
        )
    }
}

impl Nav<'_> {
    /// `toll` gives the cost of passing a gate, or `None` if it is shut for good. A leap is
    /// confirmed only when it would be the best way to somewhere new.
    pub fn explore(
        &mut self,
        origin: DVec3,
        is_goal: impl Fn(&Self, &Node) -> bool,
        toll: impl Fn(EntityId) -> Option<f32>,
    ) -> Field {
        let mut queue: Queue<(NodeId, Option<u32>)> = self
            .starts(origin)
            .into_iter()
            .map(|start| Reverse((0, (start, None))))
            .collect();
        let (mut field, mut moves, mut goals) = (Field::default(), Vec::new(), Vec::new());
        let mut sent_to = BTreeSet::new();
        // The least cost that each place has been offered at; negative once it is settled.
        let (mut offered, mut settled_at, mut limit) =
            (Vec::<f32>::new(), Vec::<f32>::new(), f32::MAX);
        while let Some(Reverse((bits, (id, guess)))) = queue.pop().filter(|Reverse((bits, _))| {
            f32::from_bits(*bits) <= limit && self.nodes.len() < MOST_NODES
        }) {
            let is_settled = |offered: &[f32], id: NodeId| {
                offered.get(id as usize).is_some_and(|&cost| cost < 0.0)
            };
            let mut found = Vec::new();
            if let Some(at) = guess {
                let edge = self.edge(id, at);
                // One way into a pit that sends a body back is as good as another.
                let is_known = |to: NodeId| {
                    is_settled(&offered, to)
                        || self.node(to).teleport.is_some_and(|(end, _, is_on)| {
                            is_on && sent_to.contains(&end.to_array().map(f64::to_bits))
                        })
                };
                if edge.to.is_some_and(is_known) {
                    continue;
                }
                *self.edge_mut(id, at) = self.confirm(id, edge);
                found.extend(
                    self.edge(id, at)
                        .to
                        .map(|to| (to, Some(at), self.edge(id, at).cost)),
                );
            } else if !is_settled(&offered, id) {
                let cost = f32::from_bits(bits);
                offered.resize(self.nodes.len(), f32::MAX);
                settled_at.resize(self.nodes.len(), 0.0);
                (offered[id as usize], settled_at[id as usize]) = (-1.0, cost);
                field.reached.push((id, cost));
                sent_to.extend(
                    self.node(id)
                        .teleport
                        .filter(|(.., is_on)| *is_on)
                        .map(|(end, ..)| end.to_array().map(f64::to_bits)),
                );
                if is_goal(self, self.node(id)) {
                    limit = limit.min(cost + MARGIN);
                    goals.push(id);
                }
                found = self.neighbours(id);
                for (at, edge) in (0..).zip(self.node(id).edges.iter().flatten()) {
                    match edge.to {
                        Some(to) if edge.is_confirmed => found.push((to, Some(at), edge.cost)),
                        to if edge.is_confirmed
                            || to.is_some_and(|to| is_settled(&offered, to)) => {}
                        _ => queue.push(Reverse(((cost + edge.cost).to_bits(), (id, Some(at))))),
                    }
                }
            }
            offered.resize(self.nodes.len(), f32::MAX);
            for (to, edge, length) in found {
                let Some(gate) = gate(
                    self.node(id),
                    self.node(to),
                    edge.map(|at| self.edge(id, at).way),
                ) else {
                    continue;
                };
                let Some(toll) = gate.map_or(Some(0.0), &toll) else {
                    continue;
                };
                let cost = length + toll + self.node(to).harm;
                moves.push(Move {
                    from: id,
                    to,
                    edge,
                    cost,
                });
                let total = settled_at[id as usize] + cost;
                if total < offered[to as usize] {
                    offered[to as usize] = total;
                    queue.push(Reverse((total.to_bits(), (to, None))));
                }
            }
        }
        field.onward = costs_to(&goals, moves, self.nodes.len());
        field
    }

    /// Makes a leap that did not work in rehearsal a last resort, and after a few failures takes it away.
    pub fn doubt(&mut self, from: NodeId, edge: usize) {
        const DOUBT: f32 = 1500.0;
        let edge = self.edge_mut(from, edge as u32);
        edge.cost += DOUBT;
        edge.to = edge.to.filter(|_| edge.cost < 8.0 * DOUBT);
    }

    /// Makes the places around one that could not be passed dearer.
    pub fn shun(&mut self, id: NodeId) {
        for near in self.around(self.node(id).at, 24.0) {
            self.nodes[near as usize].harm += 300.0;
        }
    }

    /// The nearest places to a body, or where it will come down.
    fn starts(&mut self, origin: DVec3) -> Vec<NodeId> {
        let near: Vec<_> = self
            .around(origin, 40.0)
            .into_iter()
            .filter(|&id| {
                self.node(id)
                    .gate
                    .is_none_or(|gate| self.survey.restless.contains(&gate))
            })
            .take(2)
            .collect();
        if near.is_empty() {
            self.drop_from(origin)
                .map(|(id, _)| id)
                .into_iter()
                .collect()
        } else {
            near
        }
    }

    /// The steps to all eight sides, with their lengths.
    fn neighbours(&mut self, id: NodeId) -> Vec<(NodeId, Option<u32>, f32)> {
        self.find_edges(id);
        let (steps, mut found) = (self.steps(id), Vec::with_capacity(12));
        for side in 0..4 {
            let turned = (side + 1) % 4;
            let mut onward = |first: usize, second: usize| {
                let via = steps[first].filter(|&via| {
                    !self.node(via).is_sent_away() && self.node(via).gate == self.node(id).gate
                })?;
                self.steps(via)[second]
            };
            let across =
                onward(side, turned).filter(|&corner| Some(corner) == onward(turned, side));
            for to in steps[side].into_iter().chain(across) {
                let edges = (0..4).filter(|&side| self.is_edge(to, side)).count().min(2) as f32;
                let slowness = if self.node(to).is_low || self.node(to).medium == Medium::Water {
                    2.5
                } else {
                    1.0
                };
                found.push((
                    to,
                    None,
                    self.node(to).at.distance(self.node(id).at) as f32 * slowness
                        + edges * EDGE_COST,
                ));
            }
        }
        found
    }

    fn edge(&self, from: NodeId, at: u32) -> super::leaps::Edge {
        self.node(from).edges.as_deref().unwrap_or_default()[at as usize]
    }

    fn edge_mut(&mut self, from: NodeId, at: u32) -> &mut super::leaps::Edge {
        &mut self.nodes[from as usize].edges.get_or_insert_default()[at as usize]
    }
}

/// What must change for a move to be made. The outer `None` is a move that never can be.
fn gate(from: &Node, to: &Node, way: Option<Way>) -> Option<Option<EntityId>> {
    match (from.teleport, way == Some(Way::Teleport)) {
        (Some((_, switch, is_on)), takes_it) if is_on != takes_it => Some(Some(switch?)),
        _ => Some(to.gate.filter(|&gate| Some(gate) != from.gate)),
    }
}

fn costs_to(
    goals: &[NodeId],
    mut moves: Vec<Move>,
    count: usize,
) -> Vec<Option<(f32, Option<Move>)>> {
    if goals.is_empty() {
        return Vec::new();
    }
    moves.sort_by_key(|step| step.to);
    let (mut onward, mut queue) = (vec![None; count], Queue::new());
    for &goal in goals {
        onward[goal as usize] = Some((0.0, None));
        queue.push(Reverse((0, goal)));
    }
    while let Some(Reverse((bits, id))) = queue.pop() {
        let cost = f32::from_bits(bits);
        if onward[id as usize].is_some_and(|(best, _)| best < cost) {
            continue;
        }
        for step in moves[moves.partition_point(|step| step.to < id)..]
            .iter()
            .take_while(|step| step.to == id)
        {
            let known = &mut onward[step.from as usize];
            if known.is_none_or(|(best, _)| cost + step.cost < best) {
                *known = Some((cost + step.cost, Some(*step)));
                queue.push(Reverse(((cost + step.cost).to_bits(), step.from)));
            }
        }
    }
    onward
}
