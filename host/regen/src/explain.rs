//! Which row answered for a texture, model, sound, class or role, or which fallback or guess did.

use crate::map::Map;
use crate::{Job, Result, sounds};
use dotbsp_formats::assets::{material_name, sound_name};
use dotbsp_formats::text::game_path;
use dotbsp_manifest::space::Bounds;
use dotbsp_manifest::{Credit, Inferred, Look, Manifest, RolePlace};
use dotbsp_rules::rows::TextureRow;
use dotbsp_rules::{Origin, Rule, Selector, Tier};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Debug, Serialize)]
pub struct Answer {
    pub table: &'static str,
    /// The name as it is looked up.
    pub name: String,
    /// `None` if no row matched and the table's fallback answered.
    pub row: Option<Origin>,
    /// What came of it, as the manifest has it; `None` if the map does not use the name.
    pub result: Option<Value>,
    /// For a role that a plugin guessed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inferred: Option<Inferred>,
    /// For a role that has no place: why none could be inferred.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_inferred: Vec<String>,
}

/// The answers for what the map knows by this name. For a name that it does not
/// use, the rows that would match.
pub fn name(job: &Job, name: &str) -> Result<Vec<Answer>> {
    crate::with_map(job, |map| {
        let no_credit = Credit {
            author: String::new(),
            page: String::new(),
            licence: None,
        };
        let built = crate::build(job, map, no_credit)?;
        let manifest = &built.manifest;
        let lower = name.trim().to_lowercase();
        let mut answers = assets(map, manifest, name);
        answers.extend(class(map, manifest, &lower));
        let places = manifest.roles.iter().filter(|place| place.role == lower);
        answers.extend(places.map(|place| role_place(map, place)));
        let is_wanted = job.game.roles.iter().any(|role| role.name == lower);
        if is_wanted && manifest.roles.iter().all(|place| place.role != lower) {
            let is_inferred = job
                .runtime
                .inferrers
                .iter()
                .any(|it| it.roles.contains(&lower));
            let mut lack = answer::<()>(
                "roles",
                &lower,
                None,
                Some(serde_json::json!({ "places": 0 })),
            );
            if is_inferred {
                lack.not_inferred = built.unsuited.clone();
            }
            answers.push(lack);
        }
        let is_used = answers.iter().any(|answer| answer.result.is_some());
        answers.retain(|answer| {
            if is_used {
                answer.result.is_some()
            } else {
                answer.row.is_some()
            }
        });
        Ok(answers)
    })
}

fn answer<T>(
    table: &'static str,
    name: &str,
    rule: Option<&Rule<T>>,
    result: Option<impl Serialize>,
) -> Answer {
    Answer {
        table,
        name: name.to_owned(),
        row: rule.map(|rule| rule.origin.clone()),
        // Converted by way of text, so that a 32-bit 0.8 is not printed as 0.800000011920929.
        result: result
            .and_then(|result| serde_json::from_str(&serde_json::to_string(&result).ok()?).ok()),
        inferred: None,
        not_inferred: Vec::new(),
    }
}

/// One place of a role, with the row or the guess that put it there.
fn role_place(map: &Map, place: &RolePlace) -> Answer {
    #[derive(Serialize)]
    struct Shown<'a> {
        role: &'a str,
        entity: Option<u32>,
        name: Option<&'a str>,
        r#box: Option<Bounds>,
        borrowed: bool,
    }
    let entity = place.entity.map(|index| &map.entities[index as usize]);
    let rule = match entity {
        Some(entity) => map.rules.role(entity.keys),
        None => map.rules.role_rows().find(|rule| {
            matches!(rule.row.selector, Selector::Box(bounds) if Some(bounds) == place.bounds)
        }),
    };
    let shown = Shown {
        role: &place.role,
        entity: place.entity,
        name: entity.map(|entity| entity.name().unwrap_or(entity.keys.class())),
        r#box: place.bounds,
        borrowed: place.borrowed,
    };
    let rule = rule.filter(|_| place.inferred.is_none() && !place.borrowed);
    Answer {
        inferred: place.inferred.clone(),
        ..answer("roles", &place.role, rule, Some(shown))
    }
}

fn assets(map: &Map, manifest: &Manifest, name: &str) -> Vec<Answer> {
    let texture = map.records.material(&material_name(name)).name;
    let material = manifest
        .materials
        .iter()
        .find(|material| material.name == texture);
    let look = material.and_then(|material| material.look.as_ref());
    let properties = material.map(|material| dotbsp_manifest::Material {
        look: None,
        second_look: None,
        ..material.clone()
    });
    let path = game_path(name);
    let sound = sound_name(name);
    let model = manifest.models.iter().find(|model| model.path == path);
    let mut of_texture = answer(
        "textures",
        &texture,
        texture_rule(map, &texture, look),
        look,
    );
    let sky = &manifest.environment.sky;
    if texture == format!("skybox/{}", sky.name) {
        let shown = dotbsp_manifest::Sky {
            openings: Vec::new(),
            ..sky.clone()
        };
        of_texture = answer(
            "textures",
            &texture,
            map.rules.texture(&texture),
            Some(shown),
        );
    }
    vec![
        of_texture,
        answer(
            "materials",
            &texture,
            map.rules
                .material(&texture, look.map_or("", |look| &look.stand_in)),
            properties,
        ),
        answer(
            "models",
            &path,
            map.rules.model(&path),
            model.map(|model| dotbsp_manifest::Model {
                hulls: Vec::new(),
                ..model.clone()
            }),
        ),
        answer(
            "sounds",
            &sound,
            sounds::rule(map, &sound),
            manifest.sounds.iter().find(|known| known.name == sound),
        ),
    ]
}

/// A game's row for the id of its stand-in counts before a default row for its name.
fn texture_rule<'a>(
    map: &Map<'a>,
    name: &str,
    look: Option<&Look>,
) -> Option<&'a Rule<TextureRow>> {
    let by_name = map.rules.texture(name);
    let own = by_name.filter(|rule| rule.origin.tier != Tier::Default);
    own.or_else(|| map.rules.texture_stand_in(&look?.stand_in))
        .or(by_name)
}

/// The class's row, and each role row that claims some of its entities.
fn class(map: &Map, manifest: &Manifest, class: &str) -> Vec<Answer> {
    let members: Vec<_> = manifest
        .entities
        .iter()
        .filter(|entity| entity.classname.eq_ignore_ascii_case(class))
        .collect();
    let summary = members.first().map(|first| serde_json::json!({ "treatment": first.treatment, "component": first.component, "entities": members.len() }));
    let mut roles = BTreeMap::new();
    let guesses = manifest.roles.iter().filter(|place| {
        let is_a_member = members
            .iter()
            .any(|entity| Some(entity.index) == place.entity);
        place.inferred.is_some() && is_a_member
    });
    let guesses = Vec::from_iter(guesses);
    let is_guessed = |index: u32| guesses.iter().any(|place| place.entity == Some(index));
    for entity in members
        .iter()
        .filter(|entity| entity.role.is_some() && !is_guessed(entity.index))
    {
        let rule = map.rules.role(map.entities[entity.index as usize].keys);
        roles
            .entry((&entity.role, rule.map(|rule| rule.origin.to_string())))
            .or_insert((rule, 0))
            .1 += 1;
    }
    let roles = roles.into_iter().map(|((role, _), (rule, count))| {
        answer(
            "roles",
            class,
            rule,
            Some(serde_json::json!({ "role": role, "entities": count })),
        )
    });
    std::iter::once(answer("classes", class, map.rules.class(class), summary))
        .chain(roles)
        .chain(guesses.iter().map(|place| role_place(map, place)))
        .collect()
}
