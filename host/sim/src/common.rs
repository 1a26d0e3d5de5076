//! The inputs that every entity has.

use crate::deliver::NO_CONVERSION;
use crate::queue::Event;
use crate::{Entity, World};
use dotbsp_plugin::component::{Declaration, DeclaredInput, EntityId, Roles, Value, World as _};
use std::sync::LazyLock;

/// `None` if the value does not convert.
type Handler = fn(&mut World, EntityId, &Event) -> Option<()>;

const INPUTS: &[(&str, Handler)] = &[
    ("Kill", kill),
    ("KillHierarchy", kill),
    ("AddOutput", add_output),
    ("FireUser1", |world, id, event| {
        fire_user(world, id, event, "OnUser1")
    }),
    ("FireUser2", |world, id, event| {
        fire_user(world, id, event, "OnUser2")
    }),
    ("FireUser3", |world, id, event| {
        fire_user(world, id, event, "OnUser3")
    }),
    ("FireUser4", |world, id, event| {
        fire_user(world, id, event, "OnUser4")
    }),
    ("SetParent", set_parent),
    ("ClearParent", |world, id, _| {
        world.set_parent(id, None);
        Some(())
    }),
    ("Color", |world, id, event| {
        let [r, g, b, _] = event.value.as_colour()?;
        world
            .state
            .entities
            .get_mut(id)
            .map(|entity| entity.colour = [r, g, b, entity.colour[3]])
    }),
    ("Alpha", |world, id, event| {
        let alpha = event.value.as_int()?.clamp(0, 255) as u8;
        world
            .state
            .entities
            .get_mut(id)
            .map(|entity| entity.colour[3] = alpha)
    }),
    ("SetDamageFilter", |world, id, event| {
        world.set_key(id, "damagefilter", &text(world, &event.value)?);
        world.bind(id, "damagefilter");
        Some(())
    }),
    ("SetTeam", |world, id, event| {
        let team = event.value.as_int()?;
        world
            .state
            .entities
            .get_mut(id)
            .map(|entity| entity.team = team)
    }),
];

const IGNORED: &[(&[&str], &str)] = &[
    (
        &["EnableDamageForces", "DisableDamageForces"],
        "needs rigid bodies",
    ),
    (
        &[
            "RunScriptCode",
            "RunScriptFile",
            "CallScriptFunction",
            "TerminateScriptScope",
        ],
        "VScript is never run",
    ),
    (
        &["SetParentAttachment", "SetParentAttachmentMaintainOffset"],
        "stand-in models have no attachments",
    ),
    (
        &["EnableShadow", "DisableShadow", "AlternativeSorting"],
        "a setting of the original renderer",
    ),
    (
        &[
            "AddContext",
            "RemoveContext",
            "ClearContext",
            "DispatchResponse",
        ],
        "characters' speech is not carried over",
    ),
];

pub(crate) static DECLARATION: LazyLock<Declaration> = LazyLock::new(|| {
    let ignored = IGNORED.iter().flat_map(|&(names, why)| {
        names
            .iter()
            .map(move |name| DeclaredInput::new(name, Some(why)))
    });
    Declaration {
        name: "entity",
        keys: &[
            "targetname",
            "parentname",
            "origin",
            "angles",
            "rendercolor",
            "renderamt",
            "TeamNum",
            "damagefilter",
            "skin",
            "texframeindex",
        ],
        inputs: INPUTS
            .iter()
            .map(|(name, _)| DeclaredInput::new(name, None))
            .chain(ignored)
            .collect(),
        outputs: &["OnUser1", "OnUser2", "OnUser3", "OnUser4"],
    }
});

/// `None` for an input that is not one of these. The error is why nothing was done.
pub(crate) fn accept(
    world: &mut World,
    id: EntityId,
    event: &Event,
) -> Option<Result<(), &'static str>> {
    let index = DECLARATION.input(&event.wire.input)?;
    Some(match DECLARATION.inputs[index].ignored {
        Some(why) => Err(why),
        None => INPUTS[index].1(world, id, event).ok_or(NO_CONVERSION),
    })
}

/// An entity with no component keeps a count of its inputs, and its switch if it has one.
pub(crate) fn record(entity: &mut Entity, input: &str) {
    let input = input.to_ascii_lowercase();
    if entity.key("StartDisabled").is_some() {
        entity.enabled = match input.as_str() {
            "enable" => true,
            "disable" => false,
            "toggle" => !entity.enabled,
            _ => entity.enabled,
        };
    }
    *entity.received.entry(input).or_default() += 1;
}

fn kill(world: &mut World, id: EntityId, _: &Event) -> Option<()> {
    world.kill(id);
    Some(())
}

/// An entity converts to its name.
fn text(world: &World, value: &Value) -> Option<String> {
    match value {
        Value::Entity(entity) => Some(world.name(*entity).to_owned()),
        other => other.as_text().map(str::to_owned),
    }
}

/// The input takes text, so a number with no parameter to replace it is dropped.
fn fire_user(world: &mut World, id: EntityId, event: &Event, output: &str) -> Option<()> {
    text(world, &event.value)?;
    world.fire(
        id,
        output,
        Value::None,
        Roles {
            caller: Some(id),
            ..event.roles
        },
    );
    Some(())
}

/// Every colon after the key becomes a comma, in the key form too.
fn add_output(world: &mut World, id: EntityId, event: &Event) -> Option<()> {
    const LONGEST: usize = 259;
    let text = text(world, &event.value)?;
    if let Some((key, value)) = text[..text.floor_char_boundary(LONGEST)].split_once(' ') {
        world.change_key(id, dotbsp_keys::key_name(key), &value.replace(':', ","));
    }
    Some(())
}

/// An unknown name changes nothing, and an empty one unparents.
fn set_parent(world: &mut World, id: EntityId, event: &Event) -> Option<()> {
    let name = text(world, &event.value)?;
    let parent = if name.eq_ignore_ascii_case("!activator") {
        event.roles.activator
    } else {
        world.find_parent(&name)
    };
    if parent.is_some() || name.is_empty() {
        world.set_parent(id, parent);
    }
    Some(())
}
