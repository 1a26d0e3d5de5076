//! A game's own settings, which its `game.toml` can override.

use crate::component::{Value, World};
use toml_writer::{ToTomlKey, ToTomlValue};

/// A setting of type `bool`, `i32`, `f32` or `&str`, with its default and its help.
///
/// Declare it with [`Description::setting`](crate::Description::setting). A line under `[settings]`
/// in the game's `game.toml` then overrides it.
///
/// ```
/// use dotbsp_plugin::prelude::*;
///
/// const LAPS: Setting<i32> = Setting::new("laps", 3, "How many laps win a race.").between(1, 99);
///
/// fn describe() -> Description {
///     Description::of_game("race").setting(&LAPS)
/// }
///
/// fn has_won(world: &dyn World, laps: i32) -> bool {
///     laps >= LAPS.get(world)
/// }
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Setting<T: 'static> {
    name: &'static str,
    default: T,
    help: &'static str,
    range: Option<[T; 2]>,
    choices: &'static [T],
}

/// The types that a [`Setting`] can have.
pub trait SettingType: Copy + private::AsToml {
    /// What [`Setting::get`] returns.
    type Read: From<Self>;

    #[doc(hidden)]
    fn read(value: &Value) -> Option<Self::Read>;
}

mod private {
    pub trait AsToml {
        fn as_toml(&self) -> String;
    }
}

impl<T: SettingType> Setting<T> {
    /// The name is in lower case, with `_` between its words. The help is a sentence.
    pub const fn new(name: &'static str, default: T, help: &'static str) -> Self {
        Self {
            name,
            default,
            help,
            range: None,
            choices: &[],
        }
    }

    /// Refuses a number outside these limits.
    #[must_use]
    pub const fn between(mut self, least: T, most: T) -> Self {
        self.range = Some([least, most]);
        self
    }

    /// Refuses any value but these.
    #[must_use]
    pub const fn one_of(mut self, choices: &'static [T]) -> Self {
        self.choices = choices;
        self
    }

    /// Its value in a running map. A map that was regenerated before it was declared gives the default.
    pub fn get(&self, world: &dyn World) -> T::Read {
        let given = match world.setting(self.name) {
            Value::None => None,
            value => T::read(&value),
        };
        given.unwrap_or_else(|| self.default.into())
    }

    /// The line that declares it among a plugin's settings.
    pub(crate) fn declaration(&self) -> String {
        let list = |values: &[T]| Vec::from_iter(values.iter().map(T::as_toml)).join(", ");
        let range = self.range.as_ref().map_or(&[][..], |range| range);
        format!(
            "declares.{} = {{ default = {}, help = {}, range = [{}], choices = [{}] }}\n",
            self.name.to_toml_key(),
            self.default.as_toml(),
            one_line(self.help).to_toml_value(),
            list(range),
            list(self.choices),
        )
    }
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

macro_rules! setting_types {
    ($($declared:ty => $read:ty, $convert:expr;)*) => {$(
        impl private::AsToml for $declared {
            fn as_toml(&self) -> String {
                self.to_toml_value()
            }
        }

        impl SettingType for $declared {
            type Read = $read;

            fn read(value: &Value) -> Option<$read> {
                let convert: fn(&Value) -> Option<$read> = $convert;
                convert(value)
            }
        }
    )*};
}

setting_types! {
    bool => bool, Value::as_bool;
    i32 => i32, Value::as_int;
    f32 => f32, Value::as_float;
    &'static str => String, |value| value.as_text().map(str::to_owned);
}
