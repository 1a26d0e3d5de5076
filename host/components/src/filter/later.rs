//! The filters that single games added to the engine's own.

use super::{Filter, Test};
use dotbsp_plugin::component::{Context, name_matches};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(
    Filter<Anyone>,
    Filter<Nobody>,
    Filter<ByContext>,
    Filter<ByModel>,
    Filter<ByCondition>,
    Filter<ByHealth>,
    Filter<ByVelocity>,
    Filter<Enemy>
);

#[derive(Default, Serialize, Deserialize)]
struct Anyone;

impl Test for Anyone {
    const NAME: &str = "filter_base";
    const KEYS: &[&str] = &["Negated"];

    fn holds(&self, _: &mut Context, _: Option<i32>) -> Option<bool> {
        Some(true)
    }
}

/// It asks for something that nobody here has, such as a class of another game's.
#[derive(Default, Serialize, Deserialize)]
struct Nobody;

impl Test for Nobody {
    const NAME: &str = "filter_nobody";
    const KEYS: &[&str] = &["Negated"];

    fn holds(&self, _: &mut Context, _: Option<i32>) -> Option<bool> {
        Some(false)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByContext;

impl Test for ByContext {
    const NAME: &str = "filter_activator_context";
    const KEYS: &[&str] = &["Negated", "ResponseContext", "ResponseValue"];

    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        let (name, wanted) = (cx.text("ResponseContext"), cx.text("ResponseValue"));
        let value = cx.world.context(cx.roles.activator?, name);
        Some(value.is_some_and(|it| wanted.is_empty() || it.eq_ignore_ascii_case(wanted)))
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByModel;

impl Test for ByModel {
    const NAME: &str = "filter_activator_model";
    const KEYS: &[&str] = &["Negated", "model"];

    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        let model = cx.text_of(cx.roles.activator?, "model");
        Some(!model.is_empty() && name_matches(cx.text("model"), model))
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByCondition;

impl Test for ByCondition {
    const NAME: &str = "filter_condition";
    const KEYS: &[&str] = &["Negated", "condition"];

    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        let name = crate::volume::condition_context(cx);
        Some(cx.world.context(cx.roles.activator?, &name).is_some())
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByHealth;

impl Test for ByHealth {
    const NAME: &str = "filter_health";
    const KEYS: &[&str] = &["Negated", "health"];

    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        Some(cx.world.body(cx.roles.activator?)?.health >= cx.int("health"))
    }
}

#[derive(Default, Serialize, Deserialize)]
struct ByVelocity;

impl Test for ByVelocity {
    const NAME: &str = "filter_velocity";
    const KEYS: &[&str] = &[
        "Negated",
        "above",
        "EnableHorizontal",
        "HorizontalVelocity",
        "EnableVertical",
        "VerticalVelocity",
        "IgnoreSign",
    ];

    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        let velocity = cx.world.body(cx.roles.activator?)?.velocity;
        let up = if cx.int("IgnoreSign") == 0 {
            velocity.z
        } else {
            velocity.z.abs()
        };
        let holds = |switch, key, speed: f32| {
            cx.int(switch) == 0 || (speed > cx.float(key)) == (cx.int("above") != 0)
        };
        Some(
            holds(
                "EnableHorizontal",
                "HorizontalVelocity",
                velocity.truncate().length(),
            ) && holds("EnableVertical", "VerticalVelocity", up),
        )
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Enemy;

impl Test for Enemy {
    const NAME: &str = "filter_enemy";
    const KEYS: &[&str] = &["Negated", "filtername"];

    fn holds(&self, cx: &mut Context, _: Option<i32>) -> Option<bool> {
        let (wanted, name) = (cx.text("filtername"), cx.world.name(cx.roles.activator?));
        let is_the_player = wanted.eq_ignore_ascii_case("!player") && cx.player().is_some();
        Some(wanted.is_empty() || is_the_player || name_matches(wanted, name))
    }
}
