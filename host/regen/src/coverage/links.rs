//! Which links reach something, and which of those the runtime acts on.

use super::{Missing, Runtime, class};
use crate::map::Map;
use dotbsp_formats::targets::{PLAYER, Targets};
use dotbsp_manifest::Manifest;
use dotbsp_manifest::coverage::{Kind, Links};
use dotbsp_plugin::component::Sending;

pub(super) fn count(
    map: &Map,
    manifest: &Manifest,
    runtime: &Runtime,
    missing: &mut Missing,
) -> Links {
    let targets = Targets::new(map.parsed_entities);
    let mut links = Links::default();
    for (sender, link) in map
        .entities
        .iter()
        .flat_map(|entity| entity.keys.links().map(move |link| (entity, link)))
    {
        links.total += 1;
        if !runtime
            .declarations(sender)
            .any(|declared| declared.raises(link.output))
        {
            missing.add(
                Kind::Outputs,
                format!("{}.{}", class(sender), link.output.to_ascii_lowercase()),
                None,
            );
        }
        let Some(receivers) = targets.resolve(link.target, sender.index as usize) else {
            missing.add(Kind::Targets, link.target.to_ascii_lowercase(), None);
            continue;
        };
        links.resolved += 1;

        let input = link.input_or_use().to_ascii_lowercase();
        let entities = receivers
            .entities
            .iter()
            .map(|&index| &manifest.entities[index]);
        let mut entities = Vec::from_iter(entities.map(|entity| {
            (
                entity.classname.as_str(),
                entity.component.as_str(),
                entity.script.is_some(),
            )
        }));
        if receivers.player {
            entities.push((PLAYER, PLAYER, false));
        }
        let mut is_implemented = false;
        for (class, component, has_operation) in entities {
            let sending = Sending {
                param: link.param,
                allowed_cvars: &manifest.allow_cvars,
                has_operation,
            };
            match runtime.acts_on(component, &input, &sending) {
                Ok(()) => is_implemented = true,
                Err(why) => missing.add(
                    Kind::Inputs,
                    format!("{}.{input}", class.to_ascii_lowercase()),
                    why.map(str::to_owned),
                ),
            }
        }
        links.implemented += usize::from(is_implemented);
    }
    links
}
