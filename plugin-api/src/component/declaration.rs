//! What a component says that it does.

use dotbsp_keys::name_matches;

/// A component's keys, inputs and outputs. Letter case does not matter.
#[derive(Debug, Clone, Default)]
pub struct Declaration {
    /// The component's name.
    pub name: &'static str,
    /// The keys that it reads.
    pub keys: &'static [&'static str],
    /// The inputs that it knows.
    pub inputs: Vec<DeclaredInput>,
    /// The outputs that it raises.
    pub outputs: &'static [&'static str],
}

/// One input of a [`Declaration`].
#[derive(Debug, Clone, Copy)]
pub struct DeclaredInput {
    /// As a link names it.
    pub name: &'static str,
    /// Why it is deliberately not acted on, if it is not.
    pub ignored: Option<&'static str>,
    pub(crate) check: Option<Check>,
    /// Whether a value converts to its type, where that is known.
    takes: Option<fn(&super::Value) -> bool>,
}

#[derive(Clone, Copy)]
pub(crate) enum Check {
    Own(fn(&Sending) -> Option<&'static str>),
    /// Asks a plugin.
    Foreign(&'static (dyn Fn(&Sending) -> Option<&'static str> + Sync)),
}

impl std::fmt::Debug for Check {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Check")
    }
}

/// What is known of one link before the map runs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sending<'a> {
    /// The link's parameter.
    pub param: &'a str,
    /// The game's allow-list.
    pub allowed_cvars: &'a [String],
    /// Whether regen recognised the receiver's script.
    pub has_operation: bool,
}

impl Declaration {
    /// Whether it reads this key.
    pub fn reads(&self, key: &str) -> bool {
        self.keys.iter().any(|declared| name_matches(declared, key))
    }

    /// Whether it raises this output.
    pub fn raises(&self, output: &str) -> bool {
        self.outputs
            .iter()
            .any(|declared| name_matches(declared, output))
    }

    /// The place of an input among [`inputs`](Self::inputs).
    pub fn input(&self, name: &str) -> Option<usize> {
        self.inputs
            .iter()
            .position(|input| input.name.eq_ignore_ascii_case(name))
    }
}

impl DeclaredInput {
    #[doc(hidden)]
    pub const fn new(name: &'static str, ignored: Option<&'static str>) -> Self {
        Self {
            name,
            ignored,
            check: None,
            takes: None,
        }
    }

    #[doc(hidden)]
    pub const fn taking(self, takes: fn(&super::Value) -> bool) -> Self {
        Self {
            takes: Some(takes),
            ..self
        }
    }

    #[doc(hidden)]
    pub fn drops(&self, value: &super::Value) -> bool {
        self.takes.is_some_and(|takes| !takes(value))
    }

    /// Why this link would come to nothing; `None` if it is acted on.
    pub fn refusal(&self, sending: &Sending) -> Option<&'static str> {
        self.ignored.or_else(|| match self.check? {
            Check::Own(check) => check(sending),
            Check::Foreign(check) => check(sending),
        })
    }

    #[doc(hidden)]
    pub fn asking(self, check: &'static (dyn Fn(&Sending) -> Option<&'static str> + Sync)) -> Self {
        Self {
            check: Some(Check::Foreign(check)),
            ..self
        }
    }

    pub(crate) fn is_conditional(&self) -> bool {
        self.check.is_some()
    }
}
