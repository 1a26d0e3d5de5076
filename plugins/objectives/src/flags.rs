//! Flags: taken by a touch, dropped by the dead, and captured in a zone.

use crate::Objectives;
use crate::team::Team;
use crate::wiring::{act, component, fire, fire_by, is_on, number};
use crate::zones::serves;
use dotbsp_plugin::component::Solidity;
use dotbsp_plugin::prelude::*;

/// On its carrier's back.
const CARRIED_AT: Vec3 = Vec3::new(-22.0, 0.0, 16.0);
/// In seconds: whoever has dropped a flag does not take it again at once.
const LEFT_ALONE: f64 = 1.5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Flag {
    pub entity: EntityId,
    home: Pose,
    parent: Option<EntityId>,
    pub carrier: Option<EntityId>,
    /// By whom, and when.
    pub dropped: Option<(EntityId, f64)>,
    /// The detection zones that it is in.
    detected_by: Vec<EntityId>,
}

component!(TeamFlag = "team_flag",
    keys: ["GameType", "ReturnTime", "VisibleWhenDisabled", "StartDisabled"],
    outputs: ["OnPickup", "OnPickupTeam*", "OnDrop", "OnReturn", "OnCapture", "OnCapTeam*"],
    inputs: [
        Input::void("Enable", |_, cx| switch(cx, true)),
        Input::void("Disable", |_, cx| switch(cx, false)),
        Input::void("ForceDrop", |_, cx| change(cx, Flag::drop)),
        Input::void("ForceReset", |_, cx| change(cx, Flag::go_back)),
        Input::void("ForceResetSilent", |_, cx| change(cx, Flag::go_back)),
        Input::void("ForceResetAndDisableSilent", |_, cx| {
            change(cx, Flag::go_back);
            switch(cx, false);
        }),
        Input::float("SetReturnTime", |_, cx, seconds| cx.world.set_key(cx.me, "ReturnTime", &seconds.to_string())),
    ],
    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        crate::zones::note_touch(cx, contact);
    }
);

fn change(cx: &mut Context, change: fn(&mut Flag, &mut dyn World)) {
    act(cx, |game, world, me| {
        game.flags
            .iter_mut()
            .find(|it| it.entity == me)
            .map(|flag| change(flag, world))
    });
}

fn switch(cx: &mut Context, is_on: bool) {
    cx.set_enabled(is_on);
    change(
        cx,
        if is_on {
            |flag, world| flag.show(world)
        } else {
            Flag::put_home
        },
    );
}

impl Flag {
    pub fn all(world: &mut dyn World) -> Vec<Self> {
        let flags = world
            .of_class("item_teamflag")
            .into_iter()
            .map(|entity| Self {
                entity,
                home: world.pose(entity).unwrap_or_default(),
                parent: world.parent(entity),
                carrier: None,
                dropped: None,
                detected_by: Vec::new(),
            });
        let flags = Vec::from_iter(flags);
        flags.iter().for_each(|flag| flag.show(world));
        flags
    }

    /// In plain capture-the-flag a team takes the other's flag. In every other kind it carries its own.
    pub fn is_for(&self, world: &dyn World, team: Team) -> bool {
        let carries_its_own = is_on(world, self.entity, "GameType");
        world.is_enabled(self.entity)
            && Team::of(world, self.entity).is_none_or(|own| (own == team) == carries_its_own)
    }

    pub fn name(&self, world: &dyn World) -> String {
        Team::of(world, self.entity).map_or("the flag".to_owned(), |it| {
            format!("the {} flag", it.faction().name)
        })
    }

    fn show(&self, world: &mut dyn World) {
        let is_there = world.is_enabled(self.entity);
        world.set_visible(
            self.entity,
            is_there || is_on(world, self.entity, "VisibleWhenDisabled"),
        );
        let can_be_taken = is_there && self.carrier.is_none();
        world.set_solidity(
            self.entity,
            if can_be_taken {
                Solidity::Volume
            } else {
                Solidity::None
            },
        );
        let [red, green, blue] =
            Team::of(world, self.entity).map_or([255; 3], |it| it.faction().colour);
        world.set_key(self.entity, "rendercolor", &format!("{red} {green} {blue}"));
        world.set_fact(
            Some(self.entity),
            "carrier",
            self.carrier.map_or(Value::None, Value::Entity),
        );
    }

    fn take(&mut self, world: &mut dyn World, player: EntityId, team: Team) {
        (self.carrier, self.dropped) = (Some(player), None);
        world.attach(self.entity, player, Pose::at(CARRIED_AT));
        self.show(world);
        fire_by(world, self.entity, "OnPickup", Value::None, player);
        fire_by(
            world,
            self.entity,
            &team.output("OnPickupTeam"),
            Value::None,
            player,
        );
        self.tell_detectors(world, "OnPickedUpFlag");
        world.feed(
            Audience::All,
            format!("{} has {}", world.player_name(player), self.name(world)),
        );
    }

    pub fn drop(&mut self, world: &mut dyn World) {
        let Some(carrier) = self.carrier.take() else {
            return;
        };
        world.detach(self.entity);
        let feet = world
            .pose(carrier)
            .or(world.pose(self.entity))
            .unwrap_or(self.home)
            .origin;
        let floor = world.trace_line(feet + Vec3::Z, feet - Vec3::Z * 4096.0, &[carrier]);
        world.set_pose(
            self.entity,
            self.home.with_origin(floor.map_or(feet, |it| it.point)),
        );
        self.dropped = Some((carrier, world.time()));
        self.show(world);
        fire_by(world, self.entity, "OnDrop", Value::None, carrier);
        self.tell_detectors(world, "OnDroppedFlag");
    }

    fn go_back(&mut self, world: &mut dyn World) {
        self.put_home(world);
        fire(world, self.entity, "OnReturn");
    }

    fn put_home(&mut self, world: &mut dyn World) {
        (self.carrier, self.dropped) = (None, None);
        world.detach(self.entity);
        world.set_pose(self.entity, self.home);
        if let Some(parent) = self.parent
            && let Some(outer) = world.pose(parent)
        {
            world.attach(self.entity, parent, self.home.relative_to(&outer));
        }
        self.show(world);
    }

    fn tell_detectors(&self, world: &mut dyn World, output: &str) {
        self.detected_by
            .iter()
            .for_each(|&zone| fire(world, zone, output));
    }

    fn detect(&mut self, world: &mut dyn World, zones: Vec<EntityId>) {
        for &zone in zones.iter().filter(|it| !self.detected_by.contains(it)) {
            fire(world, zone, "OnStartTouchFlag");
        }
        for &zone in self.detected_by.iter().filter(|it| !zones.contains(it)) {
            fire(world, zone, "OnEndTouchFlag");
        }
        self.detected_by = zones;
    }
}

impl Objectives {
    pub fn flag_of(&mut self, player: EntityId) -> Option<&mut Flag> {
        self.flags.iter_mut().find(|it| it.carrier == Some(player))
    }

    pub fn tick_flags(&mut self, world: &mut dyn World) {
        self.flags.retain(|flag| world.is_alive(flag.entity));
        for at in 0..self.flags.len() {
            let mut flag = self.flags[at].clone();
            match flag.carrier {
                Some(carrier) => self.carry(world, &mut flag, carrier),
                None => self.lie(world, &mut flag),
            }
            self.flags[at] = flag;
        }
    }

    fn lie(&self, world: &mut dyn World, flag: &mut Flag) {
        let now = world.time();
        let patience = f64::from(number(world, flag.entity, "ReturnTime", 60.0));
        if flag.dropped.is_some_and(|(_, time)| now - time >= patience) {
            world.feed(Audience::All, format!("{} has gone back", flag.name(world)));
            return flag.go_back(world);
        }
        let taker = self.zones.players_in(flag.entity).find_map(|player| {
            let has_one = self.flags.iter().any(|it| it.carrier == Some(player));
            let has_dropped = flag
                .dropped
                .is_some_and(|(by, time)| by == player && now - time < LEFT_ALONE);
            let team = Team::of(world, player).filter(|&it| flag.is_for(world, it))?;
            (!has_one && !has_dropped && world.is_living(player)).then_some((player, team))
        });
        if let Some((player, team)) = taker {
            flag.take(world, player, team);
        }
    }

    fn carry(&mut self, world: &mut dyn World, flag: &mut Flag, carrier: EntityId) {
        let Some(team) = Team::of(world, carrier).filter(|_| world.is_living(carrier)) else {
            return flag.drop(world);
        };
        let detectors = self.zones.around(world, carrier, "func_flagdetectionzone");
        flag.detect(world, detectors);
        if !self
            .zones
            .around(world, carrier, "func_respawnflag")
            .is_empty()
        {
            return flag.go_back(world);
        }
        let mut zones = self
            .zones
            .around(world, carrier, "func_capturezone")
            .into_iter();
        let Some(zone) = zones.find(|&it| serves(world, it, Some(team))) else {
            return;
        };
        flag.put_home(world);
        for entity in [zone, flag.entity] {
            fire_by(world, entity, "OnCapture", Value::None, carrier);
            fire_by(
                world,
                entity,
                &team.output("OnCapTeam"),
                Value::None,
                carrier,
            );
        }
        world.feed(
            Audience::All,
            format!(
                "{} has captured {}",
                world.player_name(carrier),
                flag.name(world)
            ),
        );
        self.referee.scores.add(carrier, 2);
        if !is_on(world, flag.entity, "GameType") {
            self.add_score(world, team, 1);
        }
    }
}
