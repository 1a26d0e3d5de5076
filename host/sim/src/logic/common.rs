//! The inputs that every entity has.

use super::deliver::Refusal;
use super::keys::change_key;
use super::queue::Event;
use super::{bind, find_parents, fire, set_key};
use crate::{Entity, Sim, lifecycle, space};
use dotbsp_keys::Target;
use dotbsp_plugin::component::{Declaration, DeclaredInput, EntityId, Roles, Space, Value, World};
use std::sync::LazyLock;

/// Returns `None` if the value does not convert.
type Handler = fn(&mut Sim, EntityId, &Event) -> Option<()>;

const INPUTS: &[(&str, Handler)] = &[
    ("Kill", kill),
    ("KillHierarchy", kill),
    ("AddOutput", add_output),
    ("FireUser1", fire_user::<1>),
    ("FireUser2", fire_user::<2>),
    ("FireUser3", fire_user::<3>),
    ("FireUser4", fire_user::<4>),
    ("SetParent", set_parent),
    ("ClearParent", clear_parent),
    ("Color", set_colour),
    ("Alpha", set_alpha),
    ("SetDamageFilter", set_damage_filter),
    ("SetTeam", set_team),
    ("EnableDraw", set_drawn::<true>),
    ("DisableDraw", set_drawn::<false>),
    ("AddContext", add_context),
    ("RemoveContext", remove_context),
    ("ClearContext", clear_context),
    (RUN_SCRIPT, run_script),
];

const RUN_SCRIPT: &str = "RunScriptCode";
const NO_TEMPLATE: &str = "VScript is never run, and this snippet matches no template";

const USER_OUTPUTS: &[&str] = &["OnUser1", "OnUser2", "OnUser3", "OnUser4"];

const IGNORED: &[(&[&str], &str)] = &[
    (
        &["EnableDamageForces", "DisableDamageForces"],
        "needs rigid bodies",
    ),
    (
        &[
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
        &["DispatchResponse"],
        "characters' speech is not carried over",
    ),
];

static DECLARATION: LazyLock<Declaration> = LazyLock::new(|| {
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
            "ResponseContext",
        ],
        inputs: INPUTS
            .iter()
            .map(|(name, _)| DeclaredInput::new(name, None).taking(taken_by(name)))
            .map(|input| match input.name {
                RUN_SCRIPT => {
                    input.asking(&|sending| (!sending.has_operation).then_some(NO_TEMPLATE))
                }
                _ => input,
            })
            .chain(ignored)
            .collect(),
        outputs: USER_OUTPUTS,
    }
});

/// Which values an input's handler can convert.
fn taken_by(input: &str) -> fn(&Value) -> bool {
    match input {
        "Kill" | "KillHierarchy" | "ClearParent" | "ClearContext" | "EnableDraw"
        | "DisableDraw" => |_| true,
        "Color" => |value| value.as_colour().is_some(),
        "Alpha" | "SetTeam" => |value| value.as_int().is_some(),
        _ => |value| matches!(value, Value::Entity(_)) || value.as_text().is_some(),
    }
}

/// What every entity has, with or without a component.
pub(crate) fn declaration() -> &'static Declaration {
    &DECLARATION
}

pub(super) fn accept(sim: &mut Sim, id: EntityId, event: &Event) -> Result<(), Refusal> {
    let index = DECLARATION
        .input(&event.wire.input)
        .ok_or(Refusal::NoHandler)?;
    if let Some(reason) = DECLARATION.inputs[index].ignored {
        return Err(Refusal::Ignored(reason));
    }
    let (_, handler) = INPUTS[index];
    handler(sim, id, event).ok_or(Refusal::NoConversion)
}

/// An entity with no component counts the inputs that reach it. If it has the key `StartDisabled`,
/// it also obeys `Enable`, `Disable` and `Toggle`.
pub(super) fn record(entity: &mut Entity, input: &str) {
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

fn kill(sim: &mut Sim, id: EntityId, _: &Event) -> Option<()> {
    lifecycle::kill(sim, id);
    Some(())
}

/// The engine declares this input as taking text, so it is dropped if it comes with a number.
fn fire_user<const NUMBER: usize>(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    text(sim, &event.value)?;
    let roles = Roles {
        caller: Some(id),
        ..event.roles
    };
    fire(sim, id, USER_OUTPUTS[NUMBER - 1], &Value::None, roles);
    Some(())
}

/// The value is a key, a space, and the key's new value. Every colon in that becomes a comma,
/// whether or not the key is an output.
fn add_output(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    /// The engine cuts the text off after this many bytes.
    const LONGEST: usize = 259;
    let text = text(sim, &event.value)?;
    if let Some((key, value)) = text[..text.floor_char_boundary(LONGEST)].split_once(' ') {
        change_key(
            sim,
            id,
            dotbsp_keys::key_name(key),
            &value.replace(':', ","),
        );
    }
    Some(())
}

/// An unknown name changes nothing, and an empty one unparents.
fn set_parent(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    let name = text(sim, &event.value)?;
    let parent = if Target::of(&name) == Target::Activator {
        event.roles.activator
    } else {
        find_parents(sim, &name).first().copied()
    };
    if parent.is_some() || name.is_empty() {
        space::set_parent(sim, id, parent);
    }
    Some(())
}

fn clear_parent(sim: &mut Sim, id: EntityId, _: &Event) -> Option<()> {
    space::set_parent(sim, id, None);
    Some(())
}

fn set_colour(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    let colour = event.value.as_colour()?;
    sim.entities.get_mut(id)?.colour[..3].copy_from_slice(&colour[..3]);
    Some(())
}

fn set_alpha(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    let alpha = event.value.as_int()?.clamp(0, 255) as u8;
    sim.entities.get_mut(id)?.colour[3] = alpha;
    Some(())
}

fn set_damage_filter(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    set_key(sim, id, "damagefilter", &text(sim, &event.value)?);
    bind(sim, id, "damagefilter");
    Some(())
}

fn set_team(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    sim.entities.get_mut(id)?.team = event.value.as_int()?;
    Some(())
}

fn set_drawn<const IS_DRAWN: bool>(sim: &mut Sim, id: EntityId, _: &Event) -> Option<()> {
    sim.set_visible(id, IS_DRAWN);
    Some(())
}

/// The value is a list of `name:value`, each of which may end in `:seconds`.
fn add_context(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    for context in text(sim, &event.value)?.split(',') {
        let mut parts = context.split(':').map(str::trim);
        let (name, value) = (parts.next()?, parts.next().unwrap_or_default());
        let seconds = parts.next().map(dotbsp_keys::float).filter(|&it| it > 0.0);
        <dyn World>::set_context(sim, id, name, Some(value), seconds);
    }
    Some(())
}

fn remove_context(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    let name = text(sim, &event.value)?;
    <dyn World>::set_context(sim, id, &name, None, None);
    Some(())
}

fn clear_context(sim: &mut Sim, id: EntityId, _: &Event) -> Option<()> {
    set_key(sim, id, "ResponseContext", "");
    Some(())
}

/// No script is run. One that regen has recognised stands for an input.
fn run_script(sim: &mut Sim, id: EntityId, event: &Event) -> Option<()> {
    let code = text(sim, &event.value)?;
    let operation = sim.operation(id, &code);
    let Some(((input, param), operation)) = operation
        .as_ref()
        .and_then(|it| it.as_input())
        .zip(operation)
    else {
        sim.refuse(&format!("script {code}"), NO_TEMPLATE);
        return Some(());
    };
    let subject = if operation.activator_only {
        event.roles.activator
    } else {
        Some(id)
    };
    if let Some(subject) = subject {
        sim.send_with(subject, input, param.as_str().into(), 0.0, event.roles);
    }
    Some(())
}

/// A value as text. An entity converts to its name.
fn text(sim: &Sim, value: &Value) -> Option<String> {
    match value {
        Value::Entity(id) => Some(sim.entity(*id).map_or("", |entity| &entity.name).to_owned()),
        other => other.as_text().map(str::to_owned),
    }
}
