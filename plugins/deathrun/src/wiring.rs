//! What a button or a trigger does, found by following its links through the map's logic.

use dotbsp_plugin::map::{Entity, Link, LinkIndex, Map};
use dotbsp_plugin::prelude::Vec3;
use std::collections::{BTreeSet, VecDeque};

/// The components that can kill a runner, or take the floor from under one, and what each then does.
const DANGERS: [(&str, &str); 11] = [
    ("hurt_volume point_hurt", "hurts whoever is there"),
    ("push_volume conveyor thruster", "pushes the runners"),
    ("teleport_volume point_teleport", "teleports the runners"),
    ("gravity_volume", "changes gravity"),
    ("explosion shockwave", "sets off a blast"),
    ("fire", "starts a fire"),
    ("laser beam", "fires a beam"),
    (MOVERS, "sets something moving"),
    ("breakable breakable_sheet", "breaks something"),
    ("toggle_brush toggle_wall", "switches a floor or a wall"),
    (
        "point_template env_entity_maker",
        "sends something at the runners",
    ),
];
const MOVERS: &str = "door rotating_door prop_door move_linear rotor platform train track_train";
const INPUTS_SHOWN: usize = 6;
const DEEDS_SHOWN: usize = 2;
/// How far around itself an entity with no shape is taken to act.
const POINT_REACH: f32 = 96.0;

/// A button or a trigger, and the inputs that it sends: the dangerous ones first, and each group by time.
pub struct Switch {
    pub number: usize,
    pub actions: Vec<Action>,
}

/// An input that reaches an entity other than logic.
pub struct Action {
    pub receiver: usize,
    /// In lower case.
    pub input: String,
    pub delay: f32,
    /// What it does to runners, in words; `None` if it is harmless.
    pub danger: Option<&'static str>,
    /// Where the receiver starts.
    pub bounds: [Vec3; 2],
    /// For a designer.
    text: String,
}

pub fn of_buttons(map: &Map) -> Vec<Switch> {
    let numbers = map.with_role("button").filter_map(|place| place.entity);
    let index = map.link_index();
    numbers.map(|number| follow(map, &index, number)).collect()
}

pub fn follow(map: &Map, index: &LinkIndex, switch: usize) -> Switch {
    let mut seen = BTreeSet::new();
    let mut actions = Vec::new();
    let own = map.entities[switch].links.iter();
    let own = own.filter(|link| !link.output.eq_ignore_ascii_case("OnUseLocked"));
    let mut pending = VecDeque::from_iter(own.map(|link| (switch, link, link.delay)));
    while let Some((sender, link, delay)) = pending.pop_front() {
        for number in index.receivers(sender, link) {
            let input = link.input.to_lowercase();
            if number == switch || !seen.insert((number, input.clone())) {
                continue;
            }
            let receiver = &map.entities[number];
            let onward = receiver.links.iter();
            let onward = onward.filter(|next| receiver.passes_on(link, next));
            pending.extend(onward.map(|next| (number, next, delay + next.delay)));
            if !receiver.is_logic() {
                actions.push(Action {
                    receiver: number,
                    danger: danger(receiver, &input),
                    input,
                    delay: delay.max(0.0),
                    bounds: bounds(receiver),
                    text: describe(receiver, link, delay),
                });
            }
        }
    }
    // The bits of a delay sort as it does, because it is never negative.
    actions.sort_by_cached_key(|it| (it.danger.is_none(), it.delay.to_bits(), it.text.clone()));
    Switch {
        number: switch,
        actions,
    }
}

/// Where an entity starts, without regard to how it is turned.
pub fn bounds(entity: &Entity) -> [Vec3; 2] {
    let around = [Vec3::splat(-POINT_REACH), Vec3::splat(POINT_REACH)];
    let own = entity.bulk.as_ref().map_or(around, |shape| shape.bounds);
    own.map(|corner| entity.pose.origin + corner)
}

pub fn distance_to([low, high]: [Vec3; 2], point: Vec3) -> f32 {
    point.distance(point.max(low).min(high))
}

fn danger(entity: &Entity, input: &str) -> Option<&'static str> {
    let is_among = |components: &str| components.split(' ').any(|it| it == entity.component);
    let is_loose = entity.bulk.as_ref().is_some_and(|shape| shape.is_rigid);
    let words = match DANGERS.iter().find(|(components, _)| is_among(components)) {
        Some((_, words)) => *words,
        None if is_loose => "lets something loose",
        None => return None,
    };
    let is_solid = is_among(MOVERS) || is_among("toggle_brush toggle_wall breakable");
    Some(match input {
        "kill" | "disable" if is_solid => "takes a floor or a wall away",
        _ => words,
    })
}

fn describe(receiver: &Entity, link: &Link, delay: f32) -> String {
    let (input, label) = (&link.input, receiver.label());
    format!("{input} {label} ({}){}", receiver.class, after(delay))
}

fn after(delay: f32) -> String {
    if delay >= 0.05 {
        format!(" after {delay:.1} s")
    } else {
        String::new()
    }
}

impl Switch {
    pub fn is_trap(&self) -> bool {
        self.dangers().next().is_some()
    }

    pub fn dangers(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(|action| action.danger.is_some())
    }

    /// Its inputs, in words for a designer.
    pub fn inputs(&self) -> String {
        let mut texts = Vec::from_iter(self.actions.iter().map(|action| action.text.as_str()));
        texts.dedup();
        match texts.len() {
            0 => "nothing".into(),
            1..=INPUTS_SHOWN => texts.join(", "),
            count => format!(
                "{}, and {} more",
                texts[..INPUTS_SHOWN].join(", "),
                count - INPUTS_SHOWN
            ),
        }
    }

    /// What it does, in words for a player. Of several inputs to one entity only the first counts, as
    /// the others most often undo it.
    pub fn deeds(&self) -> String {
        let (mut receivers, mut dangers) = (BTreeSet::new(), BTreeSet::new());
        let firsts = self.dangers().filter(|it| receivers.insert(it.receiver));
        let deeds = firsts
            .filter(|it| dangers.insert(it.danger))
            .take(DEEDS_SHOWN);
        let words = deeds.map(|it| format!("{}{}", it.danger.unwrap_or_default(), after(it.delay)));
        Vec::from_iter(words).join(", and ")
    }
}
