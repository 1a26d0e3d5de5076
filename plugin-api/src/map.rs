//! A regenerated map as it stands before it runs, and what a plugin can say of it.

use crate::component::{PhysicalShape, Pose, Vec3, name_matches};
use dotbsp_keys::{Label, NameIndex, Target, all_by_name_or_class};
use serde::{Deserialize, Serialize};

/// A read-only view of a map. To make one in a test, fill in its default.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Map {
    /// In the order of the source map. An entity's number is its place here.
    pub entities: Vec<Entity>,
    /// Where the game's roles were found.
    pub places: Vec<RolePlace>,
}

/// The names and classes of a [`Map`], from [`Map::link_index`].
#[derive(Debug, Clone)]
pub struct LinkIndex {
    names: NameIndex,
    classes: NameIndex,
}

/// One entity of a [`Map`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entity {
    /// Its class name.
    pub class: String,
    /// Empty if it has none.
    pub name: String,
    /// What the class table gave it.
    pub component: String,
    /// Where it starts.
    pub pose: Pose,
    /// Every pair that is not a link, in file order.
    pub keys: Vec<(String, String)>,
    /// In file order.
    pub links: Vec<Link>,
    /// `None` if it has neither brushes nor a model.
    pub bulk: Option<PhysicalShape>,
}

/// When `output` fires, `input` is sent to `target`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// Of the entity that has the link.
    pub output: String,
    /// A name or a class. It may have a `*`, or start with `!`.
    pub target: String,
    /// Of the target.
    pub input: String,
    /// Empty if the output's own value is sent.
    pub param: String,
    /// In seconds.
    pub delay: f32,
}

/// Somewhere that means something to the game.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RolePlace {
    /// As a row of `roles.tsv` gives it.
    pub role: String,
    /// The entity's number; `None` for a box from the map's own rules.
    pub entity: Option<usize>,
    /// Where it is.
    pub origin: Vec3,
    /// The lowest and highest corner, for boxes and brush entities.
    pub bounds: Option<[Vec3; 2]>,
    /// A spawn that stands in because the map has none for this role.
    pub is_borrowed: bool,
}

/// What [`Plugin::inspect`](crate::Plugin::inspect) has to say.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// Each reason why the map does not suit the game. Regen prints them, and coverage keeps them.
    pub unsuited: Vec<String>,
    /// An entity's number and something worth knowing of it. The manifest keeps them.
    pub notes: Vec<(usize, String)>,
}

impl Map {
    /// The places that have a role.
    pub fn with_role<'a>(&'a self, role: &'a str) -> impl Iterator<Item = &'a RolePlace> {
        self.places.iter().filter(move |place| place.role == role)
    }

    /// Whether the map has a place of its own for a role.
    pub fn has(&self, role: &str) -> bool {
        self.with_role(role).any(|place| !place.is_borrowed)
    }

    /// The numbers of the entities that a link of `sender` reaches as the map starts: by name, or else by class.
    /// It looks at every entity. To follow many links, use [`link_index`](Self::link_index).
    pub fn receivers(&self, sender: usize, link: &Link) -> Vec<usize> {
        receivers(sender, link, |label| self.matching(label, &link.target))
    }

    /// Sorts the names and classes once, so that each link is then followed in little time.
    pub fn link_index(&self) -> LinkIndex {
        LinkIndex {
            names: NameIndex::new(self.entities.iter().map(|entity| entity.name.as_str())),
            classes: NameIndex::new(self.entities.iter().map(|entity| entity.class.as_str())),
        }
    }

    fn matching(&self, label: Label, pattern: &str) -> Vec<usize> {
        let mut numbers = Vec::new();
        for (number, entity) in self.entities.iter().enumerate() {
            let text = match label {
                Label::Name => &entity.name,
                Label::Class => &entity.class,
            };
            if !text.is_empty() && name_matches(pattern, text) {
                numbers.push(number);
            }
        }
        numbers
    }
}

impl LinkIndex {
    /// As [`Map::receivers`].
    pub fn receivers(&self, sender: usize, link: &Link) -> Vec<usize> {
        receivers(sender, link, |label| match label {
            Label::Name => self.names.matching(&link.target),
            Label::Class => self.classes.matching(&link.target),
        })
    }
}

fn receivers(sender: usize, link: &Link, matching: impl Fn(Label) -> Vec<usize>) -> Vec<usize> {
    match Target::of(&link.target) {
        Target::Caller | Target::Itself => vec![sender],
        Target::Pattern => all_by_name_or_class(matching),
        // These stand for players, and a map that has not started has none.
        Target::Activator | Target::Player | Target::VisiblePlayer | Target::Picker => Vec::new(),
    }
}

impl Entity {
    /// A key's last value, in any letter case; empty if it is absent.
    pub fn text(&self, key: &str) -> &str {
        let pair = self
            .keys
            .iter()
            .rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        pair.map_or("", |(_, value)| value)
    }

    /// A key as the engine reads a float; 0 if it is absent.
    pub fn float(&self, key: &str) -> f32 {
        dotbsp_keys::float(self.text(key))
    }

    /// Whether it only computes, so that any input may fire any of its outputs.
    pub fn is_logic(&self) -> bool {
        let mut starts = ["logic_", "math_", "filter_"].iter();
        starts.any(|start| self.class.starts_with(start))
    }

    /// Whether the input that `sent` gives it can set off `next`, which is one of its own links.
    pub fn passes_on(&self, sent: &Link, next: &Link) -> bool {
        /// The prefixes of the outputs by which entities other than logic pass an input on.
        const ONWARD_OUTPUTS: &[&str] = &[
            "onopen",
            "onfully",
            "onbreak",
            "onpressed",
            "onentityspawned",
        ];
        let input = sent.input.to_lowercase();
        let output = next.output.to_lowercase();
        match input.as_str() {
            "kill" | "killhierarchy" | "disable" | "lock" | "unlock" | "addoutput" => false,
            _ if output.starts_with("onuser") => {
                input.strip_prefix("fire") == output.strip_prefix("on")
            }
            "enable" => self.class == "logic_timer",
            _ => self.is_logic() || ONWARD_OUTPUTS.iter().any(|start| output.starts_with(start)),
        }
    }

    /// Its name, or its class if it has none.
    pub fn label(&self) -> &str {
        if self.name.is_empty() {
            &self.class
        } else {
            &self.name
        }
    }
}

impl Findings {
    /// Unless the condition holds, the map does not suit the game, for this reason.
    pub fn require(&mut self, holds: bool, otherwise: &str) {
        if !holds {
            self.unsuited.push(otherwise.to_owned());
        }
    }
}
