//! A character idles or follows `path_corner`s until it sees a player. If it is hostile, it then hunts them.

use crate::kind::Kind;
use crate::walk::Walker;
use dotbsp_plugin::component::{Solidity, facing};
use dotbsp_plugin::kinds::effects;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Npc);

pub const BLOW_SOUND: &str = "dotbsp/swish";
const SIGHT: f32 = 2048.0;
/// Between its bounds and its enemy's.
const REACH: f32 = 24.0;
/// In seconds.
const LOOK_EVERY: f32 = 0.25;
const FORGETS_AFTER: f64 = 20.0;

#[derive(Default, Serialize, Deserialize)]
struct Npc {
    health: f32,
    full_health: f32,
    is_hostile: bool,
    is_asleep: bool,
    enemy: Option<EntityId>,
    corner: Option<EntityId>,
    walker: Walker,
    /// These are times.
    last_sighting: f64,
    next_look: f64,
    rests_until: f64,
}

impl Component for Npc {
    const NAME: &str = "character";
    const KEYS: &[&str] = &[
        "health",
        "target",
        "sleepstate",
        "wakeradius",
        "enemyfilter",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &[
        "OnDeath",
        "OnDamaged",
        "OnDamagedByPlayer",
        "OnHalfHealth",
        "OnFoundEnemy",
        "OnFoundPlayer",
        "OnLostEnemy",
        "OnLostPlayer",
        "OnWake",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::float("SetHealth", Self::set_health),
        Input::void("Break", |npc, cx| npc.set_health(cx, 0.0)),
        Input::void("BecomeRagdoll", |npc, cx| npc.set_health(cx, 0.0)),
        Input::void("Wake", Self::wake),
        // Such as `player D_HT 99`, for hate. Its only enemies are players.
        Input::text("SetRelationship", |npc, _, relation| {
            let relation = relation.to_ascii_lowercase();
            if relation.trim_start_matches('!').starts_with("player") {
                npc.is_hostile = relation.contains("d_ht");
            }
        }),
        Input::text("UpdateEnemyMemory", |npc, cx, name| {
            if let Some(player) = cx.find_first(name).filter(|&it| cx.world.is_living(it)) {
                npc.notice(cx, player);
            }
        }),
        Input::text("ForgetEntity", |npc, cx, name| {
            if cx.find_first(name) == npc.enemy {
                npc.forget(cx);
            }
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        let kind = Kind::of(cx);
        kind.dress(cx);
        cx.world.set_solidity(cx.me, Solidity::Passable);
        cx.world.set_push_back(cx.me, Some(1.0));
        cx.think_in(0.0);
        let health = cx.float_or("health", kind.health);
        Self {
            health,
            full_health: health,
            is_hostile: kind.is_hostile,
            is_asleep: cx.int("sleepstate") != 0,
            ..Self::default()
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        self.corner = cx.named_by(cx.me, "target");
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("health", Value::Int(self.health.ceil() as i32)),
            ("hunting", self.enemy.is_some().into()),
        ]
    }

    fn think(&mut self, cx: &mut Context) {
        let now = cx.world.time();
        if now >= self.next_look {
            self.next_look = now + f64::from(LOOK_EVERY);
            self.look(cx);
        }
        let is_busy = match (self.enemy, self.corner) {
            _ if cx.world.parent(cx.me).is_some() => false,
            (Some(enemy), _) => {
                self.hunt(cx, enemy);
                true
            }
            (None, Some(corner)) if !self.is_asleep && now >= self.rests_until => {
                self.patrol(cx, corner);
                true
            }
            _ => Kind::of(cx).run > 0.0 && self.walker.fall(cx),
        };
        cx.think_in(if is_busy { 0.0 } else { LOOK_EVERY });
    }

    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        cx.fire("OnDamaged");
        if let Some(player) = cx.player() {
            cx.fire("OnDamagedByPlayer");
            self.wake(cx);
            self.notice(cx, player);
        }
        if self.health - damage.amount <= self.full_health / 2.0 {
            cx.fire("OnHalfHealth");
        }
        self.set_health(cx, self.health - damage.amount);
    }
}

impl Npc {
    fn set_health(&mut self, cx: &mut Context, health: f32) {
        self.health = health;
        if health <= 0.0 && cx.world.is_alive(cx.me) {
            cx.fire("OnDeath");
            let middle = cx.world.middle(cx.me).unwrap_or_default();
            cx.world.raise(Effect::at(
                middle,
                effects::Gibs::new("flesh".into()).count(16),
            ));
            cx.world.kill(cx.me);
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        if std::mem::take(&mut self.is_asleep) {
            cx.fire("OnWake");
        }
    }

    /// It sees all around, and goes for the nearest.
    fn look(&mut self, cx: &mut Context) {
        let (me, filter) = (cx.me, cx.named_by(cx.me, "enemyfilter"));
        let here = cx.pose().origin;
        let range = if self.is_asleep {
            cx.float("wakeradius")
        } else {
            SIGHT
        };
        let mut seen = cx.world.players().to_vec();
        seen.retain(|&player| {
            let body = cx.world.body(player).filter(|it| it.is_alive);
            body.is_some_and(|it| it.origin.distance(here) < range && sees(cx, it.eyes))
                && filter.is_none_or(|it| cx.world.passes(it, Some(player), None) != Some(false))
        });
        seen.sort_by(|&a, &b| cx.world.gap(me, a).total_cmp(&cx.world.gap(me, b)));
        if let Some(&nearest) = seen.first() {
            self.wake(cx);
            self.notice(cx, nearest);
        }
        let is_stale = cx.world.time() - self.last_sighting > FORGETS_AFTER;
        if self
            .enemy
            .is_some_and(|it| is_stale || !self.is_hostile || !cx.world.is_living(it))
        {
            self.forget(cx);
        }
    }

    fn notice(&mut self, cx: &mut Context, player: EntityId) {
        self.last_sighting = cx.world.time();
        if self.is_hostile && self.enemy.replace(player).is_none() {
            cx.roles.activator = Some(player);
            cx.fire_with("OnFoundEnemy", player.into());
            cx.fire_with("OnFoundPlayer", player.into());
            self.walker = Walker::default();
        }
    }

    fn forget(&mut self, cx: &mut Context) {
        if self.enemy.take().is_some() {
            cx.fire("OnLostEnemy");
            cx.fire("OnLostPlayer");
        }
    }

    fn hunt(&mut self, cx: &mut Context, enemy: EntityId) {
        let (Some(body), kind) = (cx.world.body(enemy), Kind::of(cx)) else {
            return self.forget(cx);
        };
        if cx.world.gap(cx.me, enemy) > REACH || !sees(cx, body.eyes) {
            return self.walker.go(cx, body.origin, kind.run);
        }
        if cx.world.time() >= self.rests_until {
            self.rests_until = cx.world.time() + f64::from(kind.pause);
            let here = cx.pose().origin;
            cx.world.set_pose(
                cx.me,
                Pose::new(here, Vec3::Y * facing(body.origin - here).y),
            );
            cx.world.play_sound(cx.me, BLOW_SOUND);
            cx.hurt(enemy, kind.damage, Damage::SLASH);
        }
    }

    fn patrol(&mut self, cx: &mut Context, corner: EntityId) {
        /// Corners are placed by eye, and often above the floor.
        const NEAR: Vec3 = Vec3::new(16.0, 16.0, 72.0);
        let Some(goal) = cx.world.pose(corner) else {
            self.corner = None;
            return;
        };
        if (goal.origin - cx.pose().origin).abs().cmpgt(NEAR).any() {
            return self.walker.go(cx, goal.origin, Kind::of(cx).walk);
        }
        let roles = Roles {
            activator: Some(cx.me),
            caller: Some(corner),
        };
        cx.world.fire(corner, "OnPass", Value::None, roles);
        self.rests_until = cx.world.time() + f64::from(cx.float_of(corner, "wait").max(0.0));
        self.corner = cx.named_by(corner, "target");
        self.walker = Walker::default();
    }
}

/// It looks from the edge of its head that faces the point, as its own model would hide everything from it.
fn sees(cx: &Context, point: Vec3) -> bool {
    let [low, high] = cx.world.bounds(cx.me).unwrap_or([cx.pose().origin; 2]);
    let head = low.midpoint(high).with_z(high.z - 4.0);
    let radius = (high - low).truncate().max_element() / 2.0 + 1.0;
    let way = (point - head).with_z(0.0);
    let reach = way.abs().max_element();
    reach <= radius || cx.world.has_sight(head + way * (radius / reach), point)
}
