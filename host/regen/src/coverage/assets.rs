//! The textures, models and sounds that a player sees or hears as a mere fallback.

use super::reasons::IDLE_ROW;
use super::{Missing, class, reasons};
use crate::map::Map;
use crate::{Built, sounds};
use dotbsp_manifest::coverage::{Kind, StandIns};
use dotbsp_manifest::{FoundBy, Manifest, Model, ORIGINAL, Prop, SizedBy, Treatment};
use dotbsp_rules::Tier;
use dotbsp_rules::library::Library;
use glam::Vec3;
use std::collections::BTreeSet;

/// The side of the box for a model of which nothing is known.
const FALLBACK_SIZE: f32 = 16.0;

pub(super) fn list(
    map: &Map,
    built: &Built,
    glass_opaque: BTreeSet<String>,
    missing: &mut Missing,
) -> StandIns {
    let mut counted = StandIns::default();
    list_textures(map, built, missing, &mut counted);
    list_glass(built, glass_opaque, missing);
    list_models(map, &built.manifest, missing, &mut counted);
    list_sounds(map, &built.manifest, missing);
    counted
}

fn list_textures(map: &Map, built: &Built, missing: &mut Missing, counted: &mut StandIns) {
    for surface in built.surfaces.iter() {
        let (name, area) = (&surface.material.name, surface.area.round() as u64);
        let Some(look) = &surface.material.look else {
            continue;
        };
        *counted.area.entry(look.found_by).or_default() += area;
        let mut reason = match look.found_by {
            FoundBy::Colour => format!("{}, by colour or use", look.stand_in),
            FoundBy::Flat => "flat colour".to_owned(),
            _ => continue,
        };
        if map
            .rules
            .texture(name)
            .is_some_and(|rule| rule.row.stand_in.is_some())
        {
            reason = format!("{reason}; {IDLE_ROW}");
        }
        missing.add(Kind::Textures, name, Some(reason)).cost += area;
    }
}

fn list_glass(built: &Built, written_opaque: BTreeSet<String>, missing: &mut Missing) {
    for name in written_opaque {
        let reason = "the map or its record calls it see-through";
        missing.add(Kind::GlassOpaque, name, Some(reason.into()));
    }
    let surfaces = built.surfaces.iter();
    for surface in surfaces.filter(|it| it.is_unrecorded_glass && it.area > 0.0) {
        let reason = reasons::UNRECORDED_GLASS;
        let entry = missing.add(
            Kind::GlassOpaque,
            &surface.material.name,
            Some(reason.into()),
        );
        entry.cost += surface.area.round() as u64;
        entry.suggest("kind", "translucent");
    }
}

fn list_models(map: &Map, manifest: &Manifest, missing: &mut Missing, counted: &mut StandIns) {
    let lacks = Vec::from_iter(manifest.models.iter().map(|model| lack_of(map, model)));
    for (model, lack) in manifest.models.iter().zip(&lacks) {
        if let Some(lack) = lack {
            missing.add(Kind::Models, &model.path, Some(lack.clone()));
        }
    }
    let placed = manifest.static_props.iter().map(|placed| placed.prop);
    for Prop { model, .. } in placed.chain(manifest.entities.iter().filter_map(|it| it.prop)) {
        let (lack, model) = (&lacks[model as usize], &manifest.models[model as usize]);
        counted.props += 1;
        counted.props_sized += usize::from(model.sized_by != SizedBy::Default);
        match lack {
            Some(_) => missing.add(Kind::Models, &model.path, lack.clone()).cost += 1,
            None => counted.props_shaped += 1,
        }
    }
    for entity in map.entities_of(Treatment::Pickup) {
        counted.pickups += 1;
        let prop = manifest.entities[entity.index as usize].prop;
        if prop.is_some_and(|prop| manifest.models[prop.model as usize].shape != "none") {
            counted.pickups_drawn += 1;
        } else {
            let reason = reasons::UNDRAWN_PICKUP;
            missing.add(Kind::Classes, class(entity), Some(reason.into()));
        }
    }
}

/// `None` for a model that is more than the fallback's plain box.
fn lack_of(map: &Map, model: &Model) -> Option<String> {
    if model.shape != "box" {
        return None;
    }
    let is_recorded = model.sized_by == SizedBy::Record;
    let lack = if is_recorded {
        "a box of its recorded bounds"
    } else {
        "a small box"
    };
    let Some(rule) = map.rules.model(&model.path) else {
        return Some(lack.to_owned());
    };
    let row = &rule.row;
    let has_a_size = !is_recorded && row.size.is_some_and(|it| it != Vec3::splat(FALLBACK_SIZE));
    let has_a_look = row.texture.is_some() || row.colour.is_some() || row.scale.is_some();
    let is_idle = rule.origin.tier != Tier::Default && !has_a_size && !has_a_look;
    is_idle.then(|| format!("{lack}; {IDLE_ROW}"))
}

fn list_sounds(map: &Map, manifest: &Manifest, missing: &mut Missing) {
    for sound in manifest.sounds.iter().filter(|it| it.stand_in != ORIGINAL) {
        let of_a_pack = map.packs.sounds.find(&sound.name, &[]);
        if of_a_pack.is_some_and(|rule| rule.origin.pattern != "*") {
            continue;
        }
        let reason = match sounds::rule(map, &sound.name) {
            None => None,
            Some(rule) if rule.origin.tier == Tier::Default || rule.row.file.is_some() => continue,
            Some(_) if sound.stand_in != Library::get().sounds[0].id => continue,
            Some(_) => Some(IDLE_ROW.to_owned()),
        };
        missing.add(Kind::Sounds, &sound.name, reason);
    }
}
