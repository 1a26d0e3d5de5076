//! What becomes of each link: it is the author's mistake, or it works, or we lack something for it.

use super::{Missing, Runtime, class, reasons};
use crate::map::MapEntity;
use dotbsp_formats::entities::Link;
use dotbsp_formats::targets::{PLAYER, Receivers, Targets};
use dotbsp_keys::name_matches;
use dotbsp_manifest::coverage::{Kind, Links};
use dotbsp_manifest::{Entity, GENERIC_COMPONENT, Treatment};
use dotbsp_plugin::component::{Sending, Value};
use dotbsp_rules::catalogue::Catalogue;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// Each only raises the effect of its name, which neither the page nor Godot draws.
pub const UNSEEN_COMPONENTS: [&str; 5] = [
    "colour_correction",
    "monitor",
    "projected_light",
    "shockwave",
    "viewpoint",
];

/// What an entity inherits in the engine, though the editor's definitions list it for few classes.
const INHERITED: [&str; 12] = [
    "Skin",
    "SetBodyGroup",
    "SetModel*",
    "SetLightingOrigin*",
    "Ignite*",
    "OnIgnite",
    "BecomeRagdoll",
    "fadem*",
    "SetLocal*",
    "DispatchEffect",
    "OnKilled",
    "Use",
];

pub(super) struct Counted {
    pub links: Links,
    pub mistakes: BTreeMap<String, String>,
    /// Each resolved link, once for each class that it reaches.
    pub reaches: Vec<Reach>,
}

pub(super) struct Reach {
    pub sender: usize,
    pub receiver: usize,
    /// In lower case.
    pub input: String,
    /// The `class.output` or `class.input` for lack of which it does nothing.
    pub lack: Option<String>,
}

/// What becomes of one end of a link.
enum Fate {
    Works,
    /// With the reason, if there is more to say than that nothing handles it.
    Gap(Option<&'static str>),
    Mistake(&'static str),
}

/// All that the count needs of a map, which entity text alone can give too.
pub(super) struct Logic<'a> {
    pub parsed: &'a [dotbsp_formats::entities::Entity<'a>],
    pub entities: &'a [MapEntity<'a>],
    pub described: &'a [Entity],
    /// For each entity.
    pub is_drawn: Vec<bool>,
    pub allowed_cvars: &'a [String],
    /// It is of a game whose classes the catalogue has in full.
    pub is_in_the_catalogue: bool,
}

struct Counter<'a> {
    map: &'a Logic<'a>,
    runtime: &'a Runtime,
    targets: Targets,
    counted: Counted,
}

pub(super) fn count(map: &Logic, runtime: &Runtime, missing: &mut Missing) -> Counted {
    let mut links = Vec::new();
    for entity in map.entities {
        let own = entity
            .keys
            .pairs
            .iter()
            .filter_map(|pair| runtime.link_of(entity, pair));
        links.extend(own.map(|link| (entity, link)));
    }
    let mut counter = Counter {
        map,
        runtime,
        targets: Targets::new(map.parsed),
        counted: Counted {
            links: Links::default(),
            mistakes: BTreeMap::new(),
            reaches: Vec::new(),
        },
    };
    let given_names = given_names(&counter.targets, &links);
    for (sender, link) in links {
        counter.counted.links.total += 1;
        let target = link.target.to_ascii_lowercase();
        let receivers = receivers_of(&counter.targets, sender, &target);
        match receivers.or_else(|| given_names.get(&target).cloned()) {
            Some(receivers) => counter.add(sender, &link, &receivers, missing),
            None => missing.add(Kind::Targets, target, None).cost += 1,
        }
    }
    counter.counted
}

/// An activator is taken for a player, but whatever passes a track's node is a train.
fn receivers_of(targets: &Targets, sender: &MapEntity, target: &str) -> Option<Receivers> {
    let is_for_a_train = class(sender) == "path_track" && target == "!activator";
    let trains = is_for_a_train.then(|| targets.resolve("func_tracktrain", 0));
    trains
        .flatten()
        .or_else(|| targets.resolve(target, sender.index as usize))
}

/// The names that `AddOutput` gives while the map runs, and to whom.
fn given_names(targets: &Targets, links: &[(&MapEntity, Link)]) -> BTreeMap<String, Receivers> {
    let renamings = links
        .iter()
        .filter(|(_, link)| link.input.eq_ignore_ascii_case("AddOutput"));
    let given = renamings.filter_map(|(sender, link)| {
        let name = link
            .param
            .to_ascii_lowercase()
            .strip_prefix("targetname ")?
            .to_owned();
        Some((name, targets.resolve(link.target, sender.index as usize)?))
    });
    given.collect()
}

impl Counter<'_> {
    fn add(
        &mut self,
        sender: &MapEntity,
        link: &Link,
        receivers: &Receivers,
        missing: &mut Missing,
    ) {
        let output = format!("{}.{}", class(sender), link.output.to_ascii_lowercase());
        let is_raised = match self.fate_of_output(sender, link.output) {
            Fate::Mistake(why) => {
                self.counted.mistakes.insert(output, why.to_owned());
                self.counted.links.mistakes += 1;
                return;
            }
            fate => matches!(fate, Fate::Works),
        };
        let input = link.input_or_use().to_ascii_lowercase();
        let entities = receivers
            .entities
            .iter()
            .map(|&it| Some(&self.map.described[it]));
        let ends = Vec::from_iter(
            entities
                .chain(receivers.player.then_some(None))
                .map(|entity| {
                    let class = entity
                        .map_or(PLAYER, |it| &it.classname)
                        .to_ascii_lowercase();
                    let fate = self.fate_of_input(sender, link, entity);
                    (entity, format!("{class}.{input}"), fate)
                }),
        );
        // A name that several classes share need not mean anything to each of them.
        if ends
            .iter()
            .all(|(.., fate)| matches!(fate, Fate::Mistake(_)))
        {
            for (_, name, fate) in ends {
                if let Fate::Mistake(why) = fate {
                    self.counted.mistakes.insert(name, why.to_owned());
                }
            }
            self.counted.links.mistakes += 1;
            return;
        }
        self.counted.links.resolved += 1;
        let is_taken = ends.iter().any(|(.., fate)| matches!(fate, Fate::Works));
        self.counted.links.implemented += usize::from(is_raised && is_taken);
        if !is_raised {
            missing.add(Kind::Outputs, &output, None).cost += 1;
        }
        for (entity, name, fate) in ends {
            let lack = match fate {
                Fate::Mistake(_) => continue,
                Fate::Works => (!is_raised).then(|| output.clone()),
                Fate::Gap(why) => {
                    missing
                        .add(Kind::Inputs, &name, why.map(str::to_owned))
                        .cost += 1;
                    Some(name)
                }
            };
            self.counted.reaches.extend(entity.map(|entity| Reach {
                sender: sender.index as usize,
                receiver: entity.index as usize,
                input: input.clone(),
                lack,
            }));
        }
    }

    fn fate_of_output(&self, sender: &MapEntity, output: &str) -> Fate {
        let is_there = sender.treatment != Treatment::Dropped;
        if is_there
            && self
                .runtime
                .declarations(sender)
                .any(|it| it.raises(output))
        {
            return Fate::Works;
        }
        match Catalogue::built_in().class(sender.keys.class()) {
            Some(class) if self.is_surely_wrong(output, &class.outputs) => {
                Fate::Mistake("its class has no such output")
            }
            _ => Fate::Gap(None),
        }
    }

    /// A receiver of `None` is a player, or an activator.
    fn fate_of_input(&self, sender: &MapEntity, link: &Link, receiver: Option<&Entity>) -> Fate {
        let input = link.input_or_use();
        let component = receiver.map_or(PLAYER, |entity| &entity.component);
        let Some(declared) = self.runtime.input(component, input) else {
            // The catalogue does not have the player's inputs, and an activator may be of any class.
            let class = receiver.and_then(|it| Catalogue::built_in().class(&it.classname));
            let is_wrong = class.is_some_and(|class| self.is_surely_wrong(input, &class.inputs));
            return if is_wrong {
                Fate::Mistake("its class has no such input")
            } else {
                Fate::Gap(None)
            };
        };
        if link.param.is_empty()
            && value_of(sender, link.output).is_some_and(|it| declared.drops(&it))
        {
            return Fate::Mistake("it comes with no value that converts to the input's type");
        }
        let refusal = declared.refusal(&Sending {
            param: link.param,
            allowed_cvars: self.map.allowed_cvars,
            has_operation: if input.eq_ignore_ascii_case("RunCode") {
                receiver.is_some_and(|entity| entity.script.is_some())
            } else {
                let sent = &self.map.described[sender.index as usize].sent_scripts;
                sent.iter().any(|script| script.text == link.param)
            },
        });
        match refusal.or_else(|| self.why_unseen(receiver?, input)) {
            Some(why) => Fate::Gap(Some(why)),
            None => Fate::Works,
        }
    }

    /// Whether a name is none of those that the catalogue has for a class, allowing for what that leaves out.
    fn is_surely_wrong(&self, name: &str, known: &BTreeSet<String>) -> bool {
        // A mod may carry on a series, as with `OnCapTeam3`.
        let stem = |name: &str| name.trim_end_matches(char::is_numeric).to_lowercase();
        let is_known = known.iter().any(|it| stem(it) == stem(name));
        let is_inherited = INHERITED.iter().any(|it| name_matches(it, name));
        // A later game may have added a name that no class of the catalogue has.
        let may_be_new = !self.map.is_in_the_catalogue && !is_of_any_class(name);
        !(is_known || is_inherited || may_be_new)
    }

    /// For an input that is acted on: why no client shows that.
    fn why_unseen(&self, receiver: &Entity, input: &str) -> Option<&'static str> {
        let is_common = self.runtime.common.input(input).is_some();
        let is_drawn = self.map.is_drawn[receiver.index as usize];
        let is_shown = match input.to_ascii_lowercase().as_str() {
            "skin" | "setanimation" | "enabledraw" | "disabledraw" => is_drawn,
            "setmaterialvar" => {
                let variable = self.map.parsed[receiver.index as usize].get("materialVar");
                variable.is_some_and(|it| it.eq_ignore_ascii_case("$frame"))
            }
            "color" | "alpha" => is_drawn || receiver.component != GENERIC_COMPONENT,
            "settextureindex" | "incrementtextureindex" => {
                let index = receiver.index as usize;
                let target = self.map.parsed[index].get("target");
                let toggled = target.and_then(|it| self.targets.resolve(it, index));
                let mut toggled = toggled.iter().flat_map(|it| &it.entities);
                // With no target, the engine shows nothing either.
                toggled.clone().next().is_none() || toggled.any(|&it| self.map.is_drawn[it])
            }
            _ => true,
        };
        if receiver.treatment == Treatment::Dropped {
            Some(reasons::DROPPED)
        } else if !is_common && UNSEEN_COMPONENTS.contains(&receiver.component.as_str()) {
            Some(reasons::UNDRAWN_EFFECT)
        } else {
            (!is_shown).then_some(reasons::NOTHING_TO_SHOW)
        }
    }
}

/// Whether some class has an input or an output of this name.
fn is_of_any_class(name: &str) -> bool {
    static NAMES: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        let classes = Catalogue::built_in().classes.values();
        let names = classes.flat_map(|class| class.inputs.iter().chain(&class.outputs));
        names.map(|name| name.to_lowercase()).collect()
    });
    NAMES.contains(&name.to_lowercase())
}

/// A value of the type that an output carries, if that is known.
fn value_of(sender: &MapEntity, output: &str) -> Option<Value> {
    let class = Catalogue::built_in().class(sender.keys.class())?;
    let output = output.to_ascii_lowercase();
    match class.output_types.get(&output)?.as_str() {
        // The definitions call these void, but they hand on a value.
        _ if ["ondefault", "onhealthchanged"].contains(&output.as_str()) => None,
        "void" => Some(Value::None),
        "float" | "integer" => Some(Value::Float(0.0)),
        _ => None,
    }
}
