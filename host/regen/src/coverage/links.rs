//! Which links reach something, and which of those the runtime acts on.

use super::{Declaration, Missing, Runtime, class};
use crate::map::Map;
use dotbsp_formats::targets::{PLAYER, Targets};
use dotbsp_manifest::coverage::{Kind, Links};

pub(super) fn count(map: &Map, runtime: &Runtime, missing: &mut Missing) -> Links {
    let targets = Targets::new(map.entities);
    let mut links = Links::default();
    for (sender, link) in map
        .things
        .iter()
        .flat_map(|thing| thing.keys.links().map(move |link| (thing, link)))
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
        let acts = |declared: &Declaration| declared.acts_on(&input);
        let things = receivers.entities.iter().map(|&index| &map.things[index]);
        let player = receivers.player.then(|| {
            (
                PLAYER.to_owned(),
                runtime.declarations_of(Some(PLAYER)).any(acts),
            )
        });
        let verdicts: Vec<_> = things
            .map(|thing| (class(thing), runtime.declarations(thing).any(acts)))
            .chain(player)
            .collect();
        links.implemented += usize::from(verdicts.iter().any(|(_, acts)| *acts));
        for (class, _) in verdicts.iter().filter(|(_, acts)| !acts) {
            missing.add(Kind::Inputs, format!("{class}.{input}"), None);
        }
    }
    links
}
