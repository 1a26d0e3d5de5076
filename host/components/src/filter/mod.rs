//! The `filter_*` family: who passes.

mod later;

use dotbsp_plugin::component::{Component, Context, EntityId, Input, name_matches};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(
    Filter<ByName>,
    Filter<ByClass>,
    Filter<ByTeam>,
    Filter<ByMass>,
    Filter<ByDamageType>,
    Filter<Multi>
);

/// What all filters share: `Negated`, and a test by input.
#[derive(Serialize, Deserialize)]
struct Filter<T>(T);

trait Test: Default + Serialize + serde::de::DeserializeOwned + Send + Sync + 'static {
    const NAME: &str;
    const KEYS: &[&str];

    fn bind(&mut self, _: &Context) {}

    /// `None` if there is no activator to test, where the engine would crash.
    /// The filter then fails, even if it is negated.
    fn holds(&self, cx: &mut Context, damage: Option<i32>) -> Option<bool>;
}

impl<T: Test> Component for Filter<T> {
    const NAME: &str = T::NAME;
    const KEYS: &[&str] = T::KEYS;
    const OUTPUTS: &[&str] = &["OnPass", "OnFail"];
    const INPUTS: &[Input<Self>] = &[Input::void("TestActivator", |filter, cx| {
        let passes = filter.passes(cx, None) == Some(true);
        cx.fire(if passes { "OnPass" } else { "OnFail" });
    })];

    fn spawn(_: &mut Context) -> Self {
        Self(T::default())
    }

    fn activate(&mut self, cx: &mut Context) {
        self.0.bind(cx);
    }

    fn passes(&mut self, cx: &mut Context, damage: Option<i32>) -> Option<bool> {
        let Some(holds) = self.0.holds(cx, damage) else {
            return Some(false);
        };
        let is_negated = cx.int("Negated") != 0;
        Some(holds != is_negated)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByName;

impl Test for ByName {
    const NAME: &str = "filter_activator_name";
    const KEYS: &[&str] = &["Negated", "filtername"];

    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        let wanted = cx.text("filtername");
        let name = cx.world.name(cx.roles.activator?);
        Some(if wanted.eq_ignore_ascii_case("!player") {
            cx.player().is_some()
        } else {
            name_matches(wanted, name)
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByClass;

impl Test for ByClass {
    const NAME: &str = "filter_activator_class";
    const KEYS: &[&str] = &["Negated", "filterclass"];

    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        Some(name_matches(
            cx.text("filterclass"),
            cx.world.class(cx.roles.activator?)?,
        ))
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByTeam;

impl Test for ByTeam {
    const NAME: &str = "filter_activator_team";
    const KEYS: &[&str] = &["Negated", "filterteam"];

    /// Team Fortress's filter has no `filterteam`: it tests for the filter entity's own team.
    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        let wanted = if cx.text("filterteam").is_empty() {
            cx.world.team(cx.me)
        } else {
            cx.int("filterteam")
        };
        Some(cx.world.team(cx.roles.activator?) == wanted)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByMass;

impl Test for ByMass {
    const NAME: &str = "filter_activator_mass_greater";
    const KEYS: &[&str] = &["Negated", "filtermass"];

    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        Some(
            cx.world
                .physical_shape(cx.roles.activator?)
                .and_then(|shape| shape.mass)
                .is_some_and(|mass| mass > cx.float("filtermass")),
        )
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByDamageType;

impl Test for ByDamageType {
    const NAME: &str = "filter_damage_type";
    const KEYS: &[&str] = &["Negated", "damagetype"];

    /// The bits must be equal, not merely overlap. A touch always holds.
    fn holds(&self, cx: &mut Context, damage: Option<i32>) -> Option<bool> {
        Some(damage.is_none_or(|bits| bits == cx.int("damagetype")))
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Multi(Vec<EntityId>);

impl Test for Multi {
    const NAME: &str = "filter_multi";
    const KEYS: &[&str] = &["Negated", "FilterType", "Filter0*", "Filter10"];

    fn bind(&mut self, cx: &Context) {
        self.0 = cx
            .numbered("Filter", 10)
            .iter()
            .filter_map(|named| named.first().copied())
            .collect();
    }

    /// Missing filters are skipped; with none left, "all" holds and "any" does not.
    fn holds(&self, cx: &mut Context, damage: Option<i32>) -> Option<bool> {
        let needs_all = cx.int("FilterType") == 0;
        let mut verdicts = self
            .0
            .iter()
            .filter_map(|&filter| cx.world.passes(filter, cx.roles.activator, damage));
        Some(if needs_all {
            verdicts.all(|passes| passes)
        } else {
            verdicts.any(|passes| passes)
        })
    }
}
