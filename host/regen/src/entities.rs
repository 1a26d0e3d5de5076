//! Each entity as the manifest gives it.

use crate::decals::Decal;
use crate::drawn::Drawn;
use crate::map::{Map, Thing};
use crate::props::Props;
use crate::sounds::Sounds;
use crate::surfaces::Surfaces;
use dotbsp_manifest::{
    Entity, GENERIC_COMPONENT, GENERIC_SPAWN, Link, Render, RenderMode, Treatment,
};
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
    let describe = |thing: &Thing| {
        let faces = thing
            .brush_model
            .filter(|_| shown.contains(&thing.index))
            .map_or(&[][..], |model| drawn.of_model(model));
        let prop = props.of_entity.get(&thing.index).copied();
        let is_waiting = waiting_decals.contains(&thing.index);
        let model = prop.map(|prop| &props.models[prop.model as usize].record);
        let glass = match model.filter(|model| model.breakable.is_some()) {
            Some(model) => Some(model.surface.contains("glass")),
            None => (thing.treatment == Treatment::Breakable).then(|| {
                faces
                    .iter()
                    .any(|face| surfaces[face.material].material.glass)
            }),
        };
        Entity {
            brush_model: thing.brush_model.map(|model| model as u32),
            prop,
            render: (!faces.is_empty() || prop.is_some() || is_waiting)
                .then(|| render(thing, is_waiting)),
            glass,
            sounds: sounds
                .of_entity
                .get(&thing.index)
                .cloned()
                .unwrap_or_default(),
            skybox: thing.in_skybox,
            ..bare(thing, map.rules)
        }
    };
    map.things.iter().map(describe).collect()
}

/// Entity text that comes without its map: all the logic, and nothing to draw or collide with.
pub fn from_text(text: &[u8], rules: Rules) -> dotbsp_formats::Result<Vec<Entity>> {
    let entities = dotbsp_formats::entities::parse(text)?;
    Ok((0..)
        .zip(&entities)
        .map(|(index, keys)| bare(&Thing::new(index, keys, 0, rules), rules))
        .collect())
}

fn bare(thing: &Thing, rules: Rules) -> Entity {
    let keys = thing.keys;
    let spawn = (thing.treatment == Treatment::Spawn).then_some(GENERIC_SPAWN);
    let plain = keys.pairs.iter().filter(|pair| pair.link().is_none());
    Entity {
        index: thing.index,
        classname: keys.class().to_owned(),
        targetname: thing.name().map(str::to_owned),
        parentname: keys.filled("parentname").map(str::to_owned),
        keys: plain
            .map(|pair| (pair.key.to_string(), pair.value.to_string()))
            .collect(),
        links: keys.links().map(link).collect(),
        treatment: thing.treatment,
        component: thing
            .row
            .and_then(|row| row.component.as_deref())
            .unwrap_or(GENERIC_COMPONENT)
            .to_owned(),
        role: rules
            .role(keys)
            .map(|rule| rule.row.role.as_str())
            .or(spawn)
            .map(str::to_owned),
        origin: thing.origin,
        angles: thing.angles,
        script: scripts::recognise(keys),
        ..Entity::default()
    }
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

fn render(thing: &Thing, is_waiting: bool) -> Render {
    const NO_DRAW_EFFECT: i32 = 32;
    let keys = thing.keys;
    let mode = RenderMode::numbered(keys.int("rendermode").unwrap_or(0));
    let is_off = match thing.row.and_then(|row| row.hidden_by.as_ref()) {
        Some(HiddenBy::Key(key)) => keys.is_on(key),
        Some(HiddenBy::Flag(bit)) => keys.has_flag(*bit),
        None => false,
    };
    let has_no_draw = keys
        .int("effects")
        .is_some_and(|effects| effects & NO_DRAW_EFFECT != 0);
    Render {
        visible: !(is_off || is_waiting || has_no_draw || mode == RenderMode::None),
        mode,
        colour: keys.colour("rendercolor").unwrap_or([255; 3]),
        alpha: keys.int("renderamt").map_or(255, |alpha| alpha as u8),
    }
}
