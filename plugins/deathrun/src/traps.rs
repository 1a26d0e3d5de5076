//! What each button does, found by following its links through the map's logic.

use dotbsp_plugin::map::{Entity, Link, Map};
use std::collections::{BTreeSet, VecDeque};

/// The components that can kill a runner, or take the floor from under one.
const DANGERS: &str = "hurt_volume push_volume teleport_volume gravity_volume point_hurt point_teleport explosion \
    shockwave fire laser beam door rotating_door prop_door move_linear rotor platform train track_train conveyor \
    breakable breakable_sheet toggle_brush toggle_wall point_template env_entity_maker thruster";
const ACTIONS_SHOWN: usize = 6;

pub struct Button {
    pub number: usize,
    pub is_trap: bool,
    /// What a press does, in words: dangerous actions first, and each group by time.
    actions: Vec<String>,
}

/// An input that a press sends to an entity other than logic. The fields are in sort order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Action {
    is_harmless: bool,
    /// The bits of its delay, which sort as the delay does because it is never negative.
    delay_bits: u32,
    text: String,
}

pub fn of_buttons(map: &Map) -> Vec<Button> {
    map.with_role("button")
        .filter_map(|place| place.entity)
        .map(|number| follow(map, number))
        .collect()
}

fn follow(map: &Map, button: usize) -> Button {
    let mut seen = BTreeSet::new();
    let mut actions = Vec::new();
    let own = map.entities[button]
        .links
        .iter()
        .filter(|link| !link.output.eq_ignore_ascii_case("OnUseLocked"));
    let mut pending = VecDeque::from_iter(own.map(|link| (button, link, link.delay)));
    while let Some((sender, link, time)) = pending.pop_front() {
        for number in map.receivers(sender, link) {
            if number == button || !seen.insert((number, link.input.to_lowercase())) {
                continue;
            }
            let receiver = &map.entities[number];
            let onward = receiver
                .links
                .iter()
                .filter(|next| receiver.passes_on(link, next));
            pending.extend(onward.map(|next| (number, next, time + next.delay)));
            let action = Action {
                is_harmless: !is_danger(receiver),
                delay_bits: time.max(0.0).to_bits(),
                text: describe(receiver, link, time),
            };
            if !receiver.is_logic() && !actions.contains(&action) {
                actions.push(action);
            }
        }
    }
    actions.sort();
    Button {
        number: button,
        is_trap: actions.iter().any(|action| !action.is_harmless),
        actions: actions.into_iter().map(|action| action.text).collect(),
    }
}

fn is_danger(entity: &Entity) -> bool {
    DANGERS.split(' ').any(|danger| danger == entity.component)
        || entity.bulk.as_ref().is_some_and(|shape| shape.is_rigid)
}

fn describe(receiver: &Entity, link: &Link, time: f32) -> String {
    let delay = if time >= 0.05 {
        format!(" after {time:.1} s")
    } else {
        String::new()
    };
    format!(
        "{} {} ({}){delay}",
        link.input,
        receiver.label(),
        receiver.class
    )
}

impl Button {
    pub fn actions(&self) -> String {
        match self.actions.len() {
            0 => "nothing".into(),
            1..=ACTIONS_SHOWN => self.actions.join(", "),
            count => format!(
                "{}, and {} more",
                self.actions[..ACTIONS_SHOWN].join(", "),
                count - ACTIONS_SHOWN
            ),
        }
    }
}

impl std::fmt::Display for Button {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let verdict = if self.is_trap { "trap" } else { "no trap" };
        write!(formatter, "{verdict}: {}", self.actions())
    }
}
