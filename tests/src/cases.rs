//! Behaviour tests as data: a few entities, what is done to them, and what must come of it.
//!
//! ```text
//! ## name                                     starts a case
//! class name | key value | box 0 0 0 8 8 8    an entity; `at` places it, and `see` logs outputs
//! world 0 0 0 8 8 8 [texture [ramp]]          a brush of the world, which has a floor at 0
//! pak path text                               a file packed into the map
//! profile name                                the movement profile, if not `base`
//! version 21                                  the version of the map's file, if not 20
//! watch name...                               logs its inputs, or effects or events of that kind
//! @ tick [P] verb ...                         done in that tick, by the body P if it is named
//! = tick line [by name]                       the next line of the log; it may have no others
//! ? tick name.field value                     holds after that tick; `a..b` is a range
//! ```
//!
//! The verbs are `fire NAME INPUT [VALUE]`, `hit NAME AMOUNT KIND` and `restart`, and with a body also
//! `use NAME`, `send NAME INPUT`, `put X Y Z [VX VY VZ]` and `do KEY... [PITCH YAW]`. The log has
//! `name.OnX(value)` for an output, `name.Input(value)` for an input, and `A` for a relay.
//! [`Stage::read`] has the fields that `?` knows. A component's own facts are fields too, and
//! `fact:NAME` is a fact that a game has set on an entity, or on `game`.
//!
//! Tick 0 is 100 ticks after loading. `>A@0.5` is a link to `A,Trigger`; the relays A, B and C are
//! always there and watched. So are the bodies P and Q, off to one side. Timing is the original's.

use dotbsp_mapgen::MapFile;
use dotbsp_plugin::component::{Effect, Event, Roles, remove_address};
use dotbsp_sim::Blueprint;
use dotbsp_world::{
    Buttons, Call, Command, Damage, EntityId, Motion, Players, Pose, Services, Settings, Space,
    Timing, Value, Vec3, World, plain,
};
use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};

const START: i64 = 100;
/// Where P and Q start.
pub const ASIDE: [Vec3; 2] = [Vec3::new(0.0, 3000.0, 0.0), Vec3::new(0.0, 3200.0, 0.0)];

/// A running case. It panics at an effect or an event that is not as the SDK declares it.
pub struct Stage {
    pub world: World,
    /// Every call to the four callables.
    pub raised: mpsc::Receiver<Call>,
    calls: mpsc::Receiver<(String, String)>,
    /// By the name that each had at the start.
    known: BTreeMap<String, EntityId>,
}

/// Runs every case of a file, and gives their names. It panics with all that failed.
pub fn check(file: &str) -> Vec<&str> {
    check_on(file, |text| {
        let profile = text.lines().find_map(|line| line.strip_prefix("profile "));
        Stage::new(match profile {
            Some(profile) => crate::blueprint_under(&map(text), profile),
            None => crate::blueprint(&map(text)),
        })
    })
}

/// As [`check`], on the stage that `set_up` makes of each case's text.
pub fn check_on(file: &str, set_up: impl Fn(&str) -> Stage) -> Vec<&str> {
    let cases: Vec<_> = file
        .split("## ")
        .skip(1)
        .map(|case| case.split_once('\n').unwrap())
        .collect();
    let failures: Vec<_> = cases
        .iter()
        .flat_map(|(name, text)| {
            faults(text, set_up(text))
                .into_iter()
                .map(move |fault| format!("{name}: {fault}"))
        })
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    cases.into_iter().map(|(name, _)| name).collect()
}

/// Compiles the lines that are entities and brushes.
pub fn map(text: &str) -> MapFile {
    let mut world = vec![brush("-4096 -4096 -64 4096 4096 0")];
    let mut entities = Vec::new();
    let mut pak = Vec::new();
    let mut version = "20";
    for line in text
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with(char::is_alphabetic))
    {
        match line.split_once(' ') {
            Some(("watch" | "profile", _)) => {}
            Some(("version", number)) => version = number,
            Some(("world", rest)) => world.push(brush(rest)),
            Some(("pak", rest)) => {
                let (path, contents) = rest.split_once(' ').unwrap();
                pak.push(format!("'{path}' = '{contents}'"));
            }
            _ => entities.push(entity(line)),
        }
    }
    let relays = ["A", "B", "C"]
        .into_iter()
        .filter(|name| !text.contains(&format!("logic_relay {name} ")));
    entities.extend(
        relays
            .map(|name| entity(&format!("logic_relay {name} | spawnflags 2")))
            .chain([entity("info_target seen")]),
    );
    crate::compile(&format!(
        "world = [{}]\nentities = [{}]\npak = {{ {} }}\ntextures.water = {{ kind = 'water' }}\ntextures.window = {{ kind = 'translucent' }}\nfile.version = {version}",
        world.join(","),
        entities.join(","),
        pak.join(",")
    ))
}

fn brush(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    let ramp = words
        .get(7)
        .map_or(String::new(), |way| format!(", ramp = [{way}]"));
    format!(
        "{{ box = [{}], texture = '{}'{ramp} }}",
        words[..6].join(","),
        words.get(6).unwrap_or(&"tools/toolsnodraw")
    )
}

fn entity(line: &str) -> String {
    let mut parts = line
        .split('|')
        .map(|part| part.trim().split_once(' ').unwrap_or((part.trim(), "")));
    let (class, name) = parts.next().unwrap();
    let (mut fields, mut keys) = (
        vec![format!("class = '{class}'")],
        BTreeMap::<&str, Vec<String>>::new(),
    );
    fields.extend((!name.is_empty()).then(|| format!("name = '{name}'")));
    for (key, value) in parts {
        match key {
            "box" => fields.push(format!("brushes = [{}]", brush(value))),
            "at" => fields.push(format!("at = [{}]", value.replace(' ', ","))),
            "see" => value.split(' ').for_each(|output| {
                keys.entry(output)
                    .or_default()
                    .push(format!("seen,{name}.{output},,0,-1"))
            }),
            _ => keys.entry(key).or_default().push(link(value)),
        }
    }
    fields.extend(
        keys.iter()
            .map(|(key, values)| format!("'{key}' = {values:?}")),
    );
    format!("{{ {} }}", fields.join(", "))
}

/// Fills in the fields that a link leaves out.
fn link(value: &str) -> String {
    if let Some(short) = value.strip_prefix('>') {
        let (target, delay) = short.split_once('@').unwrap_or((short, "0"));
        return format!("{target},Trigger,,{delay},-1");
    }
    let ending = ["", ",,0,-1", ",0,-1", ",-1", ""];
    format!("{value}{}", ending[value.matches(',').count().min(4)])
}

fn faults(text: &str, mut stage: Stage) -> Vec<String> {
    let timed = |mark: &str| -> Vec<(i64, &str)> {
        let lines = text
            .lines()
            .filter_map(|line| line.strip_prefix(mark)?.split_once(' '));
        lines
            .map(|(tick, rest)| (tick.parse().unwrap(), rest.trim()))
            .collect()
    };
    let (steps, expected, facts) = (timed("@ "), timed("= "), timed("? "));
    assert!(
        !expected.is_empty() || !facts.is_empty(),
        "a case must expect something: {text}"
    );
    let watched: Vec<_> = text
        .lines()
        .filter_map(|line| line.strip_prefix("watch "))
        .flat_map(str::split_whitespace)
        .chain(["A", "B", "C", "seen"])
        .collect();
    let last = [&steps, &expected, &facts]
        .into_iter()
        .flatten()
        .map(|(tick, _)| *tick)
        .max()
        .unwrap();
    // With no fact to end it, it goes on for a while, so that what must not happen has time to.
    let last = if facts.iter().any(|(tick, _)| *tick == last) {
        last
    } else {
        last + 150
    };

    let (mut log, mut faults) = (Vec::new(), Vec::new());
    for tick in -START..=last {
        steps
            .iter()
            .filter(|(due, _)| *due == tick)
            .for_each(|(_, step)| stage.perform(step));
        log.extend(
            stage
                .tick()
                .into_iter()
                .filter(|(source, _)| watched.contains(&source.as_str()))
                .map(|(_, line)| format!("{tick} {line}")),
        );
        for (what, wanted) in facts
            .iter()
            .filter(|(due, _)| *due == tick)
            .map(|(_, fact)| fact.split_once(' ').unwrap())
        {
            let found = stage.read(what);
            if !agrees(wanted, &found) {
                faults.push(format!(
                    "after tick {tick}, {what} is {found}, not {wanted}"
                ));
            }
        }
    }
    let is_same = |(line, (tick, wanted)): (&String, &(i64, &str))| {
        format!("{line} ").starts_with(&format!("{tick} {wanted} "))
    };
    if log.len() != expected.len() || !log.iter().zip(&expected).all(is_same) {
        faults.push(format!("the log is {:#?}", &log[..log.len().min(30)]));
    }
    faults
}

/// Word by word, with numbers equal to within 0.1.
fn agrees(wanted: &str, found: &str) -> bool {
    let word = |(wanted, found): (&str, &str)| {
        let (least, most) = wanted.split_once("..").unwrap_or((wanted, wanted));
        match [least, most, found].map(str::parse::<f32>) {
            [Ok(least), Ok(most), Ok(found)] => (least - 0.1..=most + 0.1).contains(&found),
            _ => wanted == found,
        }
    };
    wanted.split(' ').count() == found.split(' ').count()
        && wanted.split(' ').zip(found.split(' ')).all(word)
}

impl Stage {
    pub fn new(blueprint: Arc<Blueprint>) -> Self {
        let (sender, calls) = mpsc::channel();
        let (record, raised) = mpsc::channel();
        let callables = plain::observed(move |_, call| {
            let mut call = call.clone();
            if let Call::Effect(Effect { data, .. }) | Call::Event(Event { data, .. }) = &mut call {
                remove_address(data);
            }
            let call = &call;
            crate::kinds::check(call).unwrap();
            _ = record.send(call.clone());
            let values = |data: &[(String, Value)]| {
                data.iter()
                    .filter(|(name, _)| name != "seed")
                    .map(|(name, value)| format!(" {name}={value}"))
                    .collect::<String>()
            };
            _ = sender.send(match call {
                Call::Effect(effect) => (
                    effect.kind.clone(),
                    format!(
                        "{} {}{}",
                        effect.kind,
                        if effect.on { "on" } else { "off" },
                        values(&effect.data)
                    ),
                ),
                Call::Event(event) => (
                    event.kind.clone(),
                    format!(
                        "{}{}",
                        event.kind,
                        event
                            .get("text")
                            .map_or(values(&event.data), |text| format!(" {text}"))
                    ),
                ),
                Call::Damage(damage) => (
                    "damage".into(),
                    format!("damage {} kind {}", damage.amount, damage.kind),
                ),
                Call::MoveBody(_, motion) => ("motion".into(), format!("{motion:?}")),
            });
        });
        let mut world = World::new(
            blueprint,
            dotbsp_world::components(),
            Settings {
                timing: Timing::Source,
                ..Settings::default()
            },
            callables,
        );
        let bodies = ASIDE.map(|place| world.add_body(2, Pose::at(place)));
        Self {
            raised,
            calls,
            ..Self::in_game(world, bodies)
        }
    }

    /// The callables are the game's, so no effect or event is logged. The bodies become P and Q.
    pub fn in_game(mut world: World, bodies: [EntityId; 2]) -> Self {
        for (name, body) in ["P", "Q"].into_iter().zip(bodies) {
            world.set_key(body, "targetname", name);
        }
        world.start_trace();
        let known = world
            .entities()
            .into_iter()
            .map(|entity| (entity.name.clone(), entity.id))
            .collect();
        Self {
            world,
            raised: mpsc::channel().1,
            calls: mpsc::channel().1,
            known,
        }
    }

    /// Each line of this tick's log, with the name or kind under which it is watched.
    pub fn tick(&mut self) -> Vec<(String, String)> {
        self.world.advance(1);
        let inputs = self.world.take_trace().into_iter().map(|line| {
            let name = line.target.split('&').next().unwrap().to_owned();
            let what = match name.as_str() {
                "seen" => line.input,
                "A" | "B" | "C" if line.input == "Trigger" => name.clone(),
                _ => format!("{}.{}", line.target, line.input),
            };
            let param = line
                .param
                .filter(|param| !param.is_empty() && what.contains('.'))
                .map_or(String::new(), |param| format!("({param})"));
            (
                name,
                format!(
                    "{what}{param} by {}",
                    line.activator
                        .filter(|name| !name.is_empty())
                        .unwrap_or("nobody".into())
                ),
            )
        });
        inputs.chain(self.calls.try_iter()).collect()
    }

    pub fn perform(&mut self, step: &str) {
        let mut words: Vec<&str> = step.split(' ').collect();
        let player = matches!(words[0], "P" | "Q").then(|| self.known[words.remove(0)]);
        let numbers: Vec<f32> = words.iter().filter_map(|word| word.parse().ok()).collect();
        match (words[0], player) {
            ("fire", _) => self
                .world
                .send_input(words[1], words[2], &words[3..].join(" "), player),
            ("restart", _) => self.world.restart_round(),
            ("hit", _) => self.world.hurt(Damage {
                victim: self.id(words[1]),
                amount: numbers[0],
                kind: numbers[1] as i32,
                attacker: player,
            }),
            ("use", Some(player)) => self.world.use_entity(player, self.id(words[1])),
            ("send", Some(_)) => self.world.send(
                self.id(words[1]),
                words[2],
                0.0,
                Roles {
                    activator: player,
                    caller: player,
                },
            ),
            ("put", Some(player)) => {
                self.world.apply_motion(
                    player,
                    Motion::Teleport {
                        origin: Vec3::from_slice(&numbers),
                        angles: None,
                    },
                );
                self.world.apply_motion(
                    player,
                    Motion::Velocity(numbers.get(3..6).map_or(Vec3::ZERO, Vec3::from_slice)),
                );
            }
            ("do", Some(player)) => {
                let has = |word| words.contains(&word);
                let buttons = [
                    ("jump", Buttons::JUMP),
                    ("crouch", Buttons::CROUCH),
                    ("use", Buttons::USE),
                    ("attack", Buttons::ATTACK),
                ];
                let buttons = buttons
                    .into_iter()
                    .fold(Buttons::NONE, |all, (word, button)| {
                        all | button.when(has(word))
                    });
                let axis = |more, less| f32::from(has(more)) - f32::from(has(less));
                self.world.command(
                    player,
                    Command {
                        forward: axis("forward", "back"),
                        side: axis("right", "left"),
                        look: numbers.try_into().ok(),
                        buttons,
                    },
                );
            }
            _ => panic!("unknown step: {step}"),
        }
    }

    pub fn read(&self, what: &str) -> String {
        let (name, field) = what.rsplit_once('.').unwrap();
        if let Some(fact) = field.strip_prefix("fact:") {
            let subject = (name != "game").then(|| self.id(name));
            let value = self.world.fact(subject, fact).to_string();
            return if value.is_empty() {
                "none".into()
            } else {
                value
            };
        }
        if field == "count" {
            return self.world.find(name).len().to_string();
        }
        let Some(entity) = self.world.entity(self.id(name)) else {
            return "gone".into();
        };
        let (body, vector) = (
            self.world.body(entity.id).unwrap_or_default(),
            |vector: Vec3| format!("{} {} {}", vector.x, vector.y, vector.z),
        );
        match field {
            "origin" => vector(entity.pose.origin),
            "angles" => vector(self.world.place(entity.id).angles),
            "visible" => entity.is_visible.to_string(),
            "solid" => entity.is_solid().to_string(),
            "enabled" => entity.enabled.to_string(),
            "frame" => entity.frame.to_string(),
            "velocity" => vector(body.velocity),
            "base_velocity" => vector(body.base_velocity),
            "yaw" => body.view.y.to_string(),
            "health" => body.health.to_string(),
            "grounded" => body.is_on_ground.to_string(),
            "crouched" => body.is_crouched.to_string(),
            "climbing" => body.is_on_ladder.to_string(),
            "water" => body.water_level.to_string(),
            _ => match entity.facts().iter().find(|(name, _)| name == field) {
                Some((_, value)) => value.to_string(),
                None => panic!("unknown field: {what}"),
            },
        }
    }

    fn id(&self, name: &str) -> EntityId {
        self.world
            .find(name)
            .first()
            .or(self.known.get(name))
            .copied()
            .expect(name)
    }
}
