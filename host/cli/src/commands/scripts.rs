//! `dotbsp store --scripts`.

use crate::{Status, say};
use anyhow::Result;
use dotbsp_formats::bsp::Bsp;
use dotbsp_manifest::Language;
use dotbsp_rules::scripts;
use dotbsp_store::{MapHash, MapName, Store};
use serde::Serialize;

#[derive(Serialize)]
struct Listed {
    map: MapName,
    entity: u32,
    /// The entity's name, or its class.
    name: String,
    language: Language,
    /// `None` if it matches no template.
    operation: Option<String>,
    text: String,
}

pub fn list(store: &Store, as_json: bool) -> Result<Status> {
    let mut listed = Vec::new();
    let mut any_failed = false;
    for (name, hash) in store.maps()? {
        match of_map(store, &name, &hash) {
            Ok(scripts) => listed.extend(scripts),
            Err(error) => {
                say::error(format_args!("{name}: {error:#}"));
                any_failed = true;
            }
        }
    }
    if as_json {
        say::json(&serde_json::json!({ "scripts": listed }));
    } else {
        let row = |script: Listed| {
            let language = format!("{:?}", script.language).to_lowercase();
            vec![
                script.map.to_string(),
                format!("{} {}", script.entity, script.name),
                language,
                script.operation.unwrap_or("unhandled".into()),
                script.text,
            ]
        };
        say::table(
            &["map", "entity", "language", "operation", "text"],
            listed.into_iter().map(row),
        );
    }
    Ok(Status::failed_if(any_failed))
}

fn of_map(store: &Store, name: &MapName, hash: &MapHash) -> Result<Vec<Listed>> {
    let source = store.entry(hash).patched(&name.id)?.bytes;
    let bsp = Bsp::read(&source)?;
    let mut listed = Vec::new();
    for (index, entity) in (0..).zip(&bsp.entities()?) {
        let known = scripts::recognise(entity)
            .map(|script| (Language::Lua, Some(script.operation), script.text));
        let others = scripts::unhandled(index, entity)
            .into_iter()
            .map(|script| (script.language, None, script.text));
        listed.extend(
            known
                .into_iter()
                .chain(others)
                .map(|(language, operation, text)| Listed {
                    map: name.clone(),
                    entity: index,
                    name: entity
                        .filled("targetname")
                        .unwrap_or(entity.class())
                        .to_owned(),
                    language,
                    operation,
                    text,
                }),
        );
    }
    Ok(listed)
}
