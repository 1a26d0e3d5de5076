//! What bots know of a map before they play it, as a regular would: its floors, ladders, jumps and teleports.
//!
//! It is studied in a copy of the world that has one idle body and no match. A team that the map's
//! filters treat differently has an atlas of its own.

use super::dead_ends::ways_back;
use super::search::Scratch;
use crate::bot::Bot;
use crate::goal::Goal;
use crate::nav::{LinkId, PlaceId};
use crate::rehearse::Trial;
use crate::seating::{FINISH_ROLES, START_ROLES, seat_person};
use dotbsp_manifest::Treatment;
use dotbsp_plugin::component::{EntityId, Players as _, Pose, Space as _, World as _};
use dotbsp_sim::Blueprint;
use dotbsp_sim::collide::Aabb;
use dotbsp_world::{World, plain};
use foldhash::{HashMap, HashSet};
use glam::{DVec3, IVec3};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// In the navigator's effort: mapping out from the spawns, finding the way to a finish, and a look
/// around a place that nothing is known to lead away from.
const MAPPING_EFFORT: u64 = 6_000_000;
const COURSE_EFFORT: u64 = 10_000_000;
const LOCAL_EFFORT: u64 = 20_000;
/// For all dead ends together.
const DEAD_END_EFFORT: u64 = 1_500_000;
/// It looks around only once in each cell of this width.
const LOCAL_CELL: f64 = 192.0;
/// In seconds: how long the map's start-up logic runs before it is studied.
const WARM_UP: f64 = 0.5;

pub(super) struct Atlases<'a> {
    /// By team. Those that have none use the first.
    each: BTreeMap<i32, Atlas<'a>>,
    /// For each entity of the study, its place in the map.
    sources: BTreeMap<EntityId, u32>,
    /// For each entity of the study, the one that stands for it in the running world.
    pub twins: BTreeMap<EntityId, EntityId>,
    round: Option<u32>,
}

pub(super) struct Atlas<'a> {
    pub bot: Bot<'a>,
    pub study: Trial,
    /// By role.
    pub courses: BTreeMap<&'static str, Rc<Errand<'a>>>,
    /// What it costs more to go by the places at which bots have lately been stuck.
    pub trouble: HashMap<PlaceId, f32>,
    /// And by those from which the map has killed one. These are kept from round to round.
    pub graves: HashMap<PlaceId, f32>,
    pub scratch: Scratch,
    looked_around: HashSet<IVec3>,
    /// By place, as far as the study has got.
    leads_back: Vec<bool>,
}

/// A goal, with the leaps that are known to end in it.
pub(super) struct Errand<'a> {
    pub goal: Goal<'a>,
    pub arrivals: Vec<LinkId>,
}

#[derive(Clone, Copy)]
struct Spawn<'a> {
    role: &'a str,
    team: i32,
    pose: Pose,
}

impl<'a> Errand<'a> {
    pub fn plain(goal: Goal<'a>) -> Rc<Self> {
        let arrivals = Vec::new();
        Rc::new(Self { goal, arrivals })
    }
}

impl<'a> Atlases<'a> {
    pub fn study(world: &World, blueprint: &'a Blueprint) -> Self {
        let mut study = world.fork(plain::callables());
        let body = seat_person(&mut study, "", "");
        study.advance((WARM_UP * study.settings().rate) as u64);
        let spawns = spawns(&study, blueprint);
        let mut entities = blueprint.entities.iter();
        let tells_teams_apart = entities.any(|it| it.classname.contains("filter_activator_t"));
        let team_of = |spawn: &Spawn| if tells_teams_apart { spawn.team } else { 0 };
        let mut teams = BTreeSet::from_iter(spawns.iter().map(team_of));
        if teams.len() > 1 {
            teams.remove(&0);
        } else if teams.is_empty() {
            teams.insert(0);
        }
        let each = teams.into_iter().map(|team| {
            let own = Vec::from_iter(spawns.iter().copied().filter(|it| team_of(it) == team));
            (team, Atlas::study(&study, blueprint, body, &own))
        });
        let sourced = study.entities().into_iter();
        Self {
            each: each.collect(),
            sources: sourced.filter_map(|it| Some((it.id, it.source?))).collect(),
            twins: BTreeMap::new(),
            round: None,
        }
    }

    /// Call it before each tick.
    pub fn keep_up(&mut self, world: &World) {
        if self.round.replace(world.round()) == Some(world.round()) {
            return;
        }
        let newest_first = world.entities().into_iter().rev();
        let by_source = BTreeMap::from_iter(newest_first.map(|entity| (entity.source, entity.id)));
        let twins = self.sources.iter();
        let twins = twins.filter_map(|(&id, &source)| Some((id, *by_source.get(&Some(source))?)));
        self.twins = twins.collect();
        for atlas in self.each.values_mut() {
            atlas.trouble.clear();
        }
    }

    /// A team's atlas, with the twins.
    pub fn of_team(&mut self, team: i32) -> (&mut Atlas<'a>, &BTreeMap<EntityId, EntityId>) {
        let mut all = Vec::from_iter(&mut self.each);
        let own = all.iter().position(|(known, _)| **known == team);
        (all.swap_remove(own.unwrap_or(0)).1, &self.twins)
    }
}

impl<'a> Atlas<'a> {
    fn study(study: &World, blueprint: &'a Blueprint, body: EntityId, spawns: &[Spawn]) -> Self {
        let start_at = |spawn: Option<&Spawn>| {
            let mut trial = Trial::new(study, body, &plain::callables);
            if let Some(spawn) = spawn {
                trial
                    .world
                    .set_key(body, "TeamNum", &spawn.team.to_string());
                trial.world.respawn(body, spawn.pose);
                trial.tick(Default::default());
            }
            trial.land();
            trial
        };
        let first = start_at(spawns.first());
        let mut unmoved = study.fork(plain::callables());
        unmoved.set_key(body, "TeamNum", &first.world.team(body).to_string());
        let mut atlas = Self {
            bot: Bot::new(&unmoved, blueprint, body, &plain::callables),
            study: first,
            courses: BTreeMap::new(),
            trouble: HashMap::default(),
            graves: HashMap::default(),
            scratch: Scratch::default(),
            looked_around: HashSet::default(),
            leads_back: Vec::new(),
        };
        let (mut reached, mut roles) = (BTreeSet::new(), BTreeSet::new());
        for spawn in spawns {
            let start = start_at(Some(spawn));
            let Some(place) = atlas.bot.nav.locate_or_add(&start.walker()) else {
                continue;
            };
            // Leaps are tried only towards what has not been reached, so each side needs a flood of its own.
            let is_first_of_role = roles.insert(spawn.role);
            if is_first_of_role || !reached.contains(&place) {
                let effort = MAPPING_EFFORT / roles.len() as u64;
                let effort = if is_first_of_role {
                    effort
                } else {
                    LOCAL_EFFORT
                };
                reached.extend(atlas.bot.map_out(&atlas.study, place, effort));
            }
            if is_first_of_role && START_ROLES.contains(&spawn.role) {
                atlas.study_courses(blueprint, &start);
            }
        }
        atlas.study_dead_ends(Vec::from_iter(reached));
        atlas
    }

    /// A flood tries no leap out of a pit, as it has been everywhere around that. So each gets a look of
    /// its own. On a course nothing leads back, and nothing need.
    fn study_dead_ends(&mut self, reached: Vec<PlaceId>) {
        if !self.courses.is_empty() {
            return;
        }
        let limit = self.bot.nav.effort + DEAD_END_EFFORT;
        self.leads_back = ways_back(&self.bot.nav, &reached);
        for &place in &reached {
            if self.bot.nav.effort < limit && !self.leads_back(place) {
                self.look_around(place);
            }
        }
        self.leads_back = ways_back(&self.bot.nav, &reached);
    }

    /// For the last floor of a bot that the map has killed with no player's help, as a false floor does.
    pub fn note_grave(&mut self, feet: DVec3) {
        const REACH: DVec3 = DVec3::new(40.0, 40.0, 20.0);
        const COST: f32 = 200.0;
        for place in self.bot.nav.known_places_in(Aabb::point(feet).grown(REACH)) {
            *self.graves.entry(place).or_default() += COST;
        }
    }

    /// What bots have learnt to add to the cost of going by a place.
    pub fn reluctance(&self, place: PlaceId) -> f32 {
        let costs = [&self.trouble, &self.graves].map(|costs| costs.get(&place).copied());
        costs.into_iter().flatten().sum()
    }

    pub fn is_a_course(&self, errand: &Errand) -> bool {
        self.courses.values().any(|it| std::ptr::eq(&**it, errand))
    }

    /// Whether a way is known from a place back to the main part of the map.
    pub fn leads_back(&self, place: PlaceId) -> bool {
        self.leads_back.get(place as usize) == Some(&true)
    }

    fn study_courses(&mut self, blueprint: &'a Blueprint, start: &Trial) {
        for role in FINISH_ROLES {
            let Some(goal) = goal_of_role(&start.world, blueprint, role) else {
                continue;
            };
            let start = start.fork(&plain::callables);
            let arrivals = self.bot.study_course(start, &goal, COURSE_EFFORT);
            self.courses
                .insert(role, Rc::new(Errand { goal, arrivals }));
        }
    }

    /// Looks for more ways on from a place. Returns false if it has done so before.
    pub fn look_around(&mut self, place: PlaceId) -> bool {
        let cell = self.bot.nav.place(place).cell(LOCAL_CELL);
        let is_new = self.looked_around.insert(cell);
        if is_new {
            self.bot.map_out(&self.study, place, LOCAL_EFFORT);
        }
        is_new
    }
}

/// `None` if nothing has the role.
pub(super) fn goal_of_role<'a>(
    world: &World,
    blueprint: &'a Blueprint,
    role: &str,
) -> Option<Goal<'a>> {
    let (mut entities, mut boxes) = (Vec::new(), Vec::new());
    for site in world.sites(role) {
        match (site.entity, site.bounds) {
            (Some(id), _) if world.entity(id).is_some_and(|it| it.is_usable) => {
                return Some(Goal::Use(id, world.bounds(id)?.into()));
            }
            (Some(id), _) => entities.push(id),
            (None, bounds) => boxes.extend(bounds.map(Aabb::from)),
        }
    }
    let is_nowhere = entities.is_empty() && boxes.is_empty();
    (!is_nowhere).then(|| Goal::at(world, blueprint, &entities, boxes))
}

/// The spawns that have a role of the game's, or else all.
fn spawns<'a>(world: &World, blueprint: &'a Blueprint) -> Vec<Spawn<'a>> {
    let mut spawns = Vec::new();
    for place in &blueprint.roles {
        if place.is_inferred_spawn() {
            spawns.push(Spawn {
                role: &place.role,
                team: 0,
                pose: Pose::at(place.origin),
            });
        }
        let text = place
            .entity
            .map(|number| &blueprint.entities[number as usize]);
        if text.is_none_or(|text| text.treatment != Treatment::Spawn) {
            continue;
        }
        let mut entities = world.entities().into_iter();
        if let Some(entity) = entities.find(|it| it.source == place.entity && it.enabled) {
            spawns.push(Spawn {
                role: &place.role,
                team: entity.team,
                pose: entity.pose,
            });
        }
    }
    if spawns.iter().any(|spawn| spawn.role != "spawn") {
        spawns.retain(|spawn| spawn.role != "spawn");
    }
    spawns
}
