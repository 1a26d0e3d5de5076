//! The state of a run as named fields of text: what golden traces hold, and what routes ask about.

use dotbsp_formats::tsv::{self, Row};
use dotbsp_plugin::component::{EntityId, Space, Value, Vec3, World as _};
use dotbsp_sim::Entity;
use dotbsp_world::World;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// By subject, then by field. A subject is `game`, a body, `global:<name>`, `event:<kind>`, or an entity's name in
/// lower case. Entities that share a name, or have only a class, are numbered: `lamp#2`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State(pub BTreeMap<String, Fields>);

pub type Fields = BTreeMap<String, String>;

/// Such as `front_door.stage == open`.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Condition {
    text: String,
    subject: String,
    field: String,
    operator: String,
    value: String,
}

impl State {
    /// All of it, masks or no. `bodies` gives the players their names.
    pub fn of(world: &World, bodies: &[(String, EntityId)]) -> Self {
        Self::filtered(world, bodies, |_, _| true)
    }

    /// Without what [`masks.tsv`](../masks.tsv) lists. Every comparison with a golden trace uses this.
    pub fn comparable(world: &World, bodies: &[(String, EntityId)]) -> Self {
        static MASKS: LazyLock<Vec<Row>> = LazyLock::new(|| {
            tsv::read(
                include_bytes!("../masks.tsv"),
                &["components", "field", "reason"],
            )
            .expect("the masks are tested")
        });
        let masks = |row: &Row, component: &str, field: &str| {
            row.get("components")
                .is_some_and(|listed| listed.split('|').any(|listed| listed == component))
                && row
                    .get("field")
                    .is_some_and(|masked| masked == "*" || masked == field)
        };
        Self::filtered(world, bodies, |component, field| {
            !MASKS.iter().any(|row| masks(row, component, field))
        })
    }

    fn filtered(
        world: &World,
        bodies: &[(String, EntityId)],
        keeps: impl Fn(&str, &str) -> bool,
    ) -> Self {
        let mut state = Self::default();
        let name_of = |id: EntityId| {
            bodies
                .iter()
                .find(|(_, body)| *body == id)
                .map(|(name, _)| name.as_str())
        };
        let published = |subject: Option<EntityId>| {
            world.facts(subject).map(|(name, fact)| {
                let body = if let Value::Entity(id) = fact.value {
                    name_of(id)
                } else {
                    None
                };
                (
                    name.to_lowercase().into(),
                    body.map_or_else(|| world.describe(&fact.value), str::to_owned),
                )
            })
        };
        let clock = [
            ("tick".into(), world.now().0.to_string()),
            ("round".into(), world.round().to_string()),
        ];
        state.add::<Cow<str>>("game", published(None).chain(clock));
        for (name, global) in world.globals() {
            state.add(
                &format!("global:{name}"),
                [
                    ("state", format!("{:?}", global.state).to_lowercase()),
                    ("counter", global.counter.to_string()),
                ],
            );
        }
        for (kind, (count, last)) in world.events() {
            state.add(
                &format!("event:{kind}"),
                [("count", count.to_string()), ("last", last.clone())],
            );
        }
        let named = |entity: &Entity| name_of(entity.id);
        let mut entities = world.entities();
        // Bodies come first, so that they keep their names.
        entities.sort_by_key(|entity| named(entity).is_none());
        for entity in entities {
            let Some(component) = entity.component() else {
                continue;
            };
            let own = entity
                .facts()
                .into_iter()
                .map(|(name, value)| (name, value.to_string()));
            let fields = fields(world, entity)
                .into_iter()
                .map(|(name, value)| (name.into(), value));
            let fields = fields
                .chain(own)
                .chain(published(Some(entity.id)))
                .filter(|(field, _)| keeps(component, field));
            state.add(named(entity).unwrap_or(entity.label()), fields);
        }
        state
    }

    fn add<N: Into<String>>(
        &mut self,
        subject: &str,
        fields: impl IntoIterator<Item = (N, String)>,
    ) {
        let fields: Fields = fields
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect();
        if !fields.is_empty() {
            let subject = subject.to_lowercase();
            let twins = self
                .0
                .range(format!("{subject}#")..format!("{subject}$"))
                .count();
            let key = if self.0.contains_key(&subject) {
                format!("{subject}#{}", twins + 2)
            } else {
                subject
            };
            self.0.insert(key, fields);
        }
    }
}

fn fields(world: &World, entity: &Entity) -> Vec<(&'static str, String)> {
    let vector = |vector: Vec3| {
        vector
            .to_array()
            .map(|part| ((f64::from(part) * 100.0).round() / 100.0 + 0.0).to_string())
            .join(" ")
    };
    let mut fields = vec![("enabled", entity.enabled.to_string())];
    if let Some(body) = world.body(entity.id) {
        return vec![
            ("origin", vector(body.origin)),
            ("velocity", vector(body.velocity)),
            ("health", body.health.to_string()),
            ("alive", body.is_alive.to_string()),
            ("gravity", body.gravity.to_string()),
            ("name", entity.name.clone()),
            ("team", entity.team.to_string()),
        ];
    }
    if world.physical_shape(entity.id).is_some() {
        let [r, g, b, a] = entity.colour;
        fields.extend([
            ("origin", vector(entity.pose.origin)),
            ("angles", vector(world.place(entity.id).angles)),
        ]);
        fields.extend([
            ("solid", entity.is_solid().to_string()),
            ("visible", entity.is_visible.to_string()),
            ("colour", format!("{r} {g} {b} {a}")),
        ]);
    }
    fields
}

impl Condition {
    /// A misspelt name would otherwise pass for one that has gone.
    pub(crate) fn is_about_something(&self, world: &World, state: &State) -> Result<(), String> {
        let stem = self.subject.split(['#', '&']).next().unwrap_or_default();
        let in_map = world.blueprint().entities.iter().any(|entity| {
            entity
                .targetname
                .as_ref()
                .unwrap_or(&entity.classname)
                .to_lowercase()
                == stem
        });
        (in_map || stem.contains(':') || state.0.contains_key(&self.subject))
            .then_some(())
            .ok_or(format!("the map has nothing called {stem}"))
    }

    /// The error says what was found instead.
    pub fn check(&self, state: &State) -> Result<(), String> {
        let Self {
            subject,
            field,
            value,
            ..
        } = self;
        let found = match (state.0.get(subject), field.as_str()) {
            (fields, "exists") => fields.is_some().to_string(),
            (None, _) => return Err(format!("there is no {subject}")),
            (Some(fields), _) => fields.get(field).cloned().ok_or_else(|| {
                format!(
                    "{subject} has no {field}; it has {}",
                    fields.keys().cloned().collect::<Vec<_>>().join(", ")
                )
            })?,
        };
        let order = match (found.parse::<f64>(), value.parse::<f64>()) {
            (Ok(found), Ok(value)) => found.total_cmp(&value),
            _ if self.operator.contains(['<', '>']) => {
                return Err(format!(
                    "{subject}.{field} is {found}, which is not a number"
                ));
            }
            _ => found.to_lowercase().cmp(value),
        };
        let holds = match self.operator.as_str() {
            "==" => order.is_eq(),
            "!=" => order.is_ne(),
            "<=" => order.is_le(),
            ">=" => order.is_ge(),
            "<" => order.is_lt(),
            _ => order.is_gt(),
        };
        holds
            .then_some(())
            .ok_or(format!("{subject}.{field} is {found}"))
    }
}

impl TryFrom<String> for Condition {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let parsed = ["==", "!=", "<=", ">=", "<", ">"]
            .into_iter()
            .find_map(|operator| {
                let (left, value) = lower.split_once(operator)?;
                let (subject, field) = left.trim().rsplit_once('.')?;
                let value = value.trim().trim_matches(['"', '\'']);
                (operator.contains(['!', '=']) && !operator.contains(['<', '>'])
                    || value.parse::<f64>().is_ok())
                .then(|| {
                    (
                        subject.to_owned(),
                        field.to_owned(),
                        operator.to_owned(),
                        value.to_owned(),
                    )
                })
            });
        let (subject, field, operator, value) = parsed.ok_or(format!("\"{text}\" is not a condition; write NAME.FIELD == VALUE, or compare a number with <, <=, > or >="))?;
        Ok(Self {
            text,
            subject,
            field,
            operator,
            value,
        })
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.text.fmt(formatter)
    }
}
