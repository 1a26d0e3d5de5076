//! The entities that look like the end of a course, wherever they stand.

use super::Reading;
use super::search::{Step, Way};
use super::survey::{bounds, is_button, is_teleport, is_volume};
use super::wiring::{Effect, starts_disabled};
use super::words::Meanings;
use crate::map::Entity;
use std::collections::BTreeSet;

/// The teleports of one room lie within this distance of each other.
const ROOM: f32 = 640.0;
/// A teleport that is wider than this both ways is fallen into, not walked into.
const WIDEST_DOORWAY: f32 = 256.0;
/// Parts of the classes of pickups that are toys or tools, and no prize.
const NO_GUNS: &[&str] = &[
    "grenade",
    "flashbang",
    "decoy",
    "knife",
    "stunstick",
    "crowbar",
    "c4",
];
const ROUND_ENDERS: &[&str] = &["game_round_win", "game_end"];

/// From the strongest to the weakest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ClueKind {
    /// It is one of several that shut each other.
    Choice,
    /// It moves or kills the activator.
    Duel,
    Announcement,
    StopsClock,
    NamedEnd,
    /// It is one of a room of teleports.
    Hub,
    /// It is a button that opens nothing, and another stands at the start.
    TimerButton,
    NamedLast,
    Weapons,
    TeleportOn,
    /// It is where the activator stands.
    Post,
}

pub(super) struct Clue {
    pub kind: ClueKind,
    pub entity: Option<usize>,
    /// The runners' way to it.
    pub way: Way,
    /// What it is or does, to follow its [`subject`](Self::subject).
    pub evidence: String,
}

impl Clue {
    pub fn subject<'a>(&self, reading: &Reading<'a>) -> &'a str {
        self.entity.map_or("the course", |number| {
            reading.survey.map.entities[number].label()
        })
    }
}

pub(super) fn gather(reading: &Reading) -> Vec<Clue> {
    let survey = &reading.survey;
    let mut clues = Vec::new();
    let doorways = Vec::from_iter(
        survey
            .entities()
            .map(|(number, _)| number)
            .filter(|&number| {
                is_doorway(&survey.map.entities[number]) && is_for_runners(reading, number)
            }),
    );
    let early_buttons = early_buttons(reading);
    let clocks = clocks_started_by(reading, &early_buttons);
    let relays = buttons_pressed_by_others(reading);
    for (number, entity) in survey
        .entities()
        .filter(|(number, _)| !relays.contains(number))
    {
        let Some(way) = reading.runners.to_any(survey.spots(number)) else {
            continue;
        };
        if way.is_aside || !is_for_runners(reading, number) {
            continue;
        }
        let mut found = vec![by_name(reading, number, way), as_weapon(entity)];
        if is_button(entity) || entity.component == "touch_volume" || is_doorway(entity) {
            found.extend([
                as_choice(reading, number),
                as_duel(reading, number),
                by_effects(reading, number, &clocks),
            ]);
        }
        if is_button(entity) && !early_buttons.is_empty() {
            found.push(as_timer_button(reading, number));
        }
        if doorways.contains(&number) {
            found.extend([
                as_hub(reading, number, &doorways),
                as_way_on(reading, number, way),
            ]);
        }
        clues.extend(found.into_iter().flatten().map(|(kind, what)| Clue {
            kind,
            entity: Some(number),
            way: *way,
            evidence: what,
        }));
    }
    if let Some(activator) = &reading.activator
        && let Some(way) = reading
            .runners
            .to_any(&Vec::from_iter(activator.posts.iter().copied()))
    {
        clues.push(Clue {
            kind: ClueKind::Post,
            entity: None,
            way: *way,
            evidence: "leads into the activator's corridor".into(),
        });
    }
    clues
}

type Found = Option<(ClueKind, String)>;

pub(super) fn is_gun(entity: &Entity) -> bool {
    entity.class.starts_with("weapon_") && !NO_GUNS.iter().any(|toy| entity.class.contains(toy))
}

pub(super) fn is_doorway(entity: &Entity) -> bool {
    let [low, high] = bounds(entity);
    is_teleport(entity) && (high - low).truncate().min_element() <= WIDEST_DOORWAY
}

fn is_for_runners(reading: &Reading, number: usize) -> bool {
    let entity = &reading.survey.map.entities[number];
    let is_activators = reading
        .activator
        .as_ref()
        .is_some_and(|it| it.buttons.contains(&number));
    let is_off = is_volume(entity) && starts_disabled(entity);
    !is_activators && !is_off && reading.survey.admits(number, reading.team)
}

/// Whether a teleport is the way to where it leads. One that leads back is for those who have failed.
fn leads_on(reading: &Reading, teleport: usize, way: &Way) -> bool {
    let onward = reading.arrival(teleport, way);
    onward.is_some_and(|onward| {
        matches!(onward.step, Step::Teleport(_)) && onward.length >= way.length - 1.0
    })
}

fn by_name(reading: &Reading, number: usize, way: &Way) -> Found {
    let entity = &reading.survey.map.entities[number];
    let is_a_place = is_button(entity)
        || entity.component == "touch_volume"
        || entity.class == "info_teleport_destination"
        || (is_doorway(entity) && leads_on(reading, number, way));
    if !is_a_place {
        return None;
    }
    let name = Meanings::of(&entity.name);
    if name.is_of_a_part() || name.has("start") {
        None
    } else if name.has("end") || (name.has("stop") && is_button(entity)) {
        Some((ClueKind::NamedEnd, "is named as an end".into()))
    } else if name.has("last") {
        Some((ClueKind::NamedLast, "is named as the last".into()))
    } else {
        None
    }
}

fn as_weapon(entity: &Entity) -> Found {
    is_gun(entity).then(|| (ClueKind::Weapons, "lies there as a prize".into()))
}

fn as_way_on(reading: &Reading, number: usize, way: &Way) -> Found {
    (reading.activator.is_some()
        && leads_on(reading, number, way)
        && !reading.survey.leads_aside(number))
    .then(|| (ClueKind::TeleportOn, "teleports the runners on".into()))
}

/// A duel is chosen by one of several teleports or buttons, each of which shuts the others.
fn as_choice(reading: &Reading, number: usize) -> Found {
    let survey = &reading.survey;
    let shut_by = |source: usize| {
        let effects = survey.wiring.effects(source).iter();
        let effects = effects.filter(|effect| effect.is(&["disable", "kill", "lock"]));
        effects.filter_map(|effect| effect.receiver)
    };
    let is_rival = |other: usize| {
        other != number
            && survey.destination(other) != survey.destination(number)
            && shut_by(other).any(|shut| shut == number)
    };
    (is_teleport(&survey.map.entities[number]) && shut_by(number).any(is_rival)).then(|| {
        (
            ClueKind::Choice,
            "is one of a room of teleports that choose a duel".into(),
        )
    })
}

fn as_duel(reading: &Reading, number: usize) -> Found {
    let (survey, activator) = (&reading.survey, reading.activator.as_ref()?);
    let switched = survey.wiring.effects(number).iter();
    let switched = switched.filter(|effect| effect.is(&["enable", "toggle"]));
    for receiver in switched.filter_map(|effect| effect.receiver) {
        let entity = &survey.map.entities[receiver];
        let verb = match entity.component.as_str() {
            "teleport_volume" => "moves",
            "hurt_volume" if entity.float("damage") > 0.0 => "kills",
            _ => continue,
        };
        let covers_a_post = survey
            .spots(receiver)
            .iter()
            .any(|region| activator.posts.contains(region));
        if covers_a_post && survey.admits(receiver, activator.team) {
            return Some((
                ClueKind::Duel,
                format!("{verb} the activator by {}", entity.label()),
            ));
        }
    }
    None
}

fn as_hub(reading: &Reading, number: usize, doorways: &[usize]) -> Found {
    let survey = &reading.survey;
    let way_to = |teleport: usize| reading.runners.to_any(survey.spots(teleport));
    let middle = |way: &Way| survey.ground.regions[way.region].middle();
    let own = way_to(number)?;
    let mut destinations = BTreeSet::new();
    let mut onward = BTreeSet::new();
    for &other in doorways {
        let [low, high] = bounds(&survey.map.entities[other]);
        if let Some(way) = way_to(other)
            && high.z - low.z >= 32.0
            && (way.length - own.length).abs() < ROOM
            && middle(way).distance(middle(own)) < ROOM
        {
            destinations.insert(survey.destination(other));
            if leads_on(reading, other, way) {
                onward.insert(survey.destination(other));
            }
        }
    }
    let is_one_of_them = onward.contains(&survey.destination(number));
    (is_one_of_them && destinations.len() >= 3 && onward.len() >= 2).then(|| {
        (
            ClueKind::Hub,
            format!("is in a room of teleports to {} places", destinations.len()),
        )
    })
}

/// The buttons within a short way of the spawns.
fn early_buttons(reading: &Reading) -> Vec<usize> {
    let survey = &reading.survey;
    let buttons = survey.entities().filter(|(_, entity)| is_button(entity));
    let is_early = |&number: &usize| {
        let way = reading.runners.to_any(survey.spots(number));
        way.is_some_and(|way| way.length < 2.0 * ROOM)
    };
    buttons.map(|(number, _)| number).filter(is_early).collect()
}

/// A server's own timer needs only two buttons in a climb map, whatever they are called. One that
/// opens something is a part of the course.
fn as_timer_button(reading: &Reading, number: usize) -> Found {
    let survey = &reading.survey;
    let is_idle = survey
        .unlocked_by(number)
        .all(|other| survey.spots(other).is_empty());
    (reading.activator.is_none() && is_idle).then(|| {
        (
            ClueKind::TimerButton,
            "is the button at the top of a climb that begins at another".into(),
        )
    })
}

/// Such a button is hidden, and is part of the map's logic.
fn buttons_pressed_by_others(reading: &Reading) -> BTreeSet<usize> {
    let survey = &reading.survey;
    let effects = survey
        .entities()
        .flat_map(|(number, _)| survey.wiring.effects(number));
    let presses = effects.filter(|effect| effect.is(&["press", "pressin"]));
    presses.filter_map(|effect| effect.receiver).collect()
}

/// The timers that some buttons switch on.
fn clocks_started_by(reading: &Reading, buttons: &[usize]) -> BTreeSet<usize> {
    let survey = &reading.survey;
    let effects = buttons
        .iter()
        .flat_map(|&button| survey.wiring.effects(button));
    let started = effects
        .filter(|effect| effect.is(&["enable"]))
        .filter_map(|effect| effect.receiver);
    started
        .filter(|&it| survey.map.entities[it].class == "logic_timer")
        .collect()
}

fn by_effects(reading: &Reading, number: usize, clocks: &BTreeSet<usize>) -> Found {
    let of_effect = |effect: &Effect| {
        let receiver = effect.receiver?;
        let entity = &reading.survey.map.entities[receiver];
        let message = if effect.is(&["command"]) {
            &effect.link.param
        } else if effect.is(&["display", "showhudhint", "showmessage"]) {
            entity.text("message")
        } else {
            ""
        };
        let said = Meanings::of(message);
        if said.has("won") && !said.is_of_a_part() {
            Some((
                ClueKind::Announcement,
                format!("announces a winner: {message:?}"),
            ))
        } else if ROUND_ENDERS.contains(&entity.class.as_str()) && reading.activator.is_some() {
            Some((ClueKind::Announcement, "ends the round".into()))
        } else if effect.is(&["disable"]) && clocks.contains(&receiver) {
            Some((
                ClueKind::StopsClock,
                "stops a clock that a button at the start sets going".into(),
            ))
        } else if entity.class == "game_player_equip" {
            Some((ClueKind::Weapons, "gives weapons".into()))
        } else {
            None
        }
    };
    reading
        .survey
        .wiring
        .effects(number)
        .iter()
        .filter_map(of_effect)
        .min()
}
