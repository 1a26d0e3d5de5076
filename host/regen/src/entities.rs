//! Each entity as the manifest gives it.

use crate::decals::Decal;
use crate::drawn::Drawn;
use crate::map::{Map, MapEntity};
use crate::props::Props;
use crate::sounds::Sounds;
use crate::surfaces::Surfaces;
use dotbsp_manifest::{
    Entity, GENERIC_COMPONENT, GENERIC_SPAWN, Link, Render, RenderMode, Treatment,
};
use dotbsp_rules::catalogue::{Catalogue, is_quiet_key};
use dotbsp_rules::rows::HiddenBy;
use dotbsp_rules::{Rules, scripts};
use std::collections::BTreeSet;

pub(crate) fn describe(
    map: &Map,
    drawn: &Drawn,
    surfaces: &Surfaces,
    props: &Props,
    sounds: &Sounds,
    decals: &[Decal],
) -> Vec<Entity> {
    let waiting_decals: BTreeSet<u32> = decals.iter().filter_map(|decal| decal.waits_for).collect();
    let shown: BTreeSet<u32> = map
        .placements
        .iter()
        .filter(|placement| placement.is_drawn())
        .filter_map(|placement| placement.entity)
        .collect();
    let portal_windows = map.portal_windows();
    let describe = |entity: &MapEntity| {
        let faces = match entity.brush_model {
            Some(model) if shown.contains(&entity.index) => drawn.of_model(model),
            _ => &[],
        };
        let prop = props.of_entity.get(&entity.index).copied();
        let is_waiting = waiting_decals.contains(&entity.index);
        let model = prop.map(|prop| &props.models[prop.model as usize].record);
        let glass = if let Some(model) = model
            && model.breakable.is_some()
        {
            Some(model.surface.contains("glass"))
        } else if entity.treatment == Treatment::Breakable {
            Some(
                faces
                    .iter()
                    .any(|face| surfaces[face.material].material.glass),
            )
        } else {
            None
        };
        let draws_something = !faces.is_empty() || prop.is_some() || is_waiting;
        Entity {
            brush_model: entity.brush_model.map(|model| model as u32),
            prop,
            render: if draws_something {
                let is_clear = portal_windows.get(&entity.index) == Some(&0.0);
                Some(render(entity, is_waiting || is_clear))
            } else {
                None
            },
            glass,
            sounds: sounds
                .of_entity
                .get(&entity.index)
                .cloned()
                .unwrap_or_default(),
            skybox: entity.in_skybox,
            ..without_geometry(entity, map.rules)
        }
    };
    map.entities.iter().map(describe).collect()
}

/// Entity text that comes without its map: all the logic, and nothing to draw or collide with.
pub fn from_text(text: &[u8], rules: Rules) -> dotbsp_formats::Result<Vec<Entity>> {
    let entities = dotbsp_formats::entities::parse(text)?;
    Ok((0..)
        .zip(&entities)
        .map(|(index, keys)| without_geometry(&MapEntity::new(index, keys, 0, rules), rules))
        .collect())
}

pub(crate) fn without_geometry(entity: &MapEntity, rules: Rules) -> Entity {
    let keys = entity.keys;
    let role = match rules.role(keys) {
        Some(rule) => Some(rule.row.role.clone()),
        None if entity.treatment == Treatment::Spawn => Some(GENERIC_SPAWN.to_owned()),
        None => None,
    };
    let plain = keys.pairs.iter().filter(|pair| pair.link().is_none());
    Entity {
        index: entity.index,
        classname: keys.class().to_owned(),
        targetname: entity.name().map(str::to_owned),
        parentname: keys.filled("parentname").map(str::to_owned),
        keys: plain
            .map(|pair| (pair.key.to_string(), pair.value.to_string()))
            .collect(),
        defaults: defaults(entity),
        links: keys.links().map(link).collect(),
        treatment: entity.treatment,
        component: entity
            .row
            .and_then(|row| row.component.as_deref())
            .unwrap_or(GENERIC_COMPONENT)
            .to_owned(),
        role,
        origin: entity.origin,
        angles: entity.angles,
        script: scripts::recognise(keys),
        sent_scripts: scripts::recognise_sent(keys),
        ..Entity::default()
    }
}

/// A component has defaults of its own. Those of the keys that every entity has are left out too.
fn defaults(entity: &MapEntity) -> Vec<(String, String)> {
    const OF_EVERY_ENTITY: [&str; 8] = [
        "origin",
        "angles",
        "model",
        "rendermode",
        "rendercolor",
        "renderamt",
        "skin",
        "teamnum",
    ];
    let is_run = entity.row.is_some_and(|row| row.component.is_some());
    if is_run || entity.treatment == Treatment::Dropped {
        return Vec::new();
    }
    let Some(class) = Catalogue::built_in().class(entity.keys.class()) else {
        return Vec::new();
    };
    let has = |name: &str| {
        entity
            .keys
            .pairs
            .iter()
            .any(|it| it.name().eq_ignore_ascii_case(name))
    };
    let keys = class.keys.iter().filter(|(name, key)| {
        key.default.is_some()
            && !has(name)
            && !OF_EVERY_ENTITY.contains(&name.as_str())
            && !is_quiet_key(name)
    });
    keys.filter_map(|(name, key)| Some((name.clone(), key.default.clone()?)))
        .collect()
}

fn link(source: dotbsp_formats::entities::Link) -> Link {
    Link {
        output: source.output.to_owned(),
        target: source.target.to_owned(),
        input: source.input.to_owned(),
        param: source.param.to_owned(),
        delay: source.delay,
        times: source.times,
    }
}

fn render(entity: &MapEntity, is_hidden: bool) -> Render {
    const NO_DRAW_EFFECT: i32 = 32;
    let keys = entity.keys;
    let mode = RenderMode::numbered(keys.int("rendermode").unwrap_or(0));
    let is_off = match entity.row.and_then(|row| row.hidden_by.as_ref()) {
        Some(HiddenBy::Key(key)) => keys.is_on(key),
        Some(HiddenBy::Flag(bit)) => keys.has_flag(*bit),
        None => false,
    };
    let has_no_draw = keys
        .int("effects")
        .is_some_and(|effects| effects & NO_DRAW_EFFECT != 0);
    Render {
        visible: !(is_off || is_hidden || has_no_draw || mode == RenderMode::None),
        mode,
        colour: keys.colour("rendercolor").unwrap_or([255; 3]),
        alpha: keys.int("renderamt").map_or(255, |alpha| alpha as u8),
    }
}
