//! One of the checkout's games on a small map, with people who each have a client.

use crate::flags::{act, hold, wait};
use crate::{Converted, Peer, Sandbox, cases};
use dotbsp_mapgen::MapFile;
use dotbsp_world::component::{HudItem, facing};
use dotbsp_world::kinds::events::{Feed, Hint};
use dotbsp_world::replicate::{Record, Replica};
use dotbsp_world::{
    Buttons, Command, EntityId, Motion, Players, Services, Space, Vec3, World, plain,
};
use std::collections::BTreeMap;

pub struct Lobby {
    pub world: World,
    pub sandbox: Sandbox,
    pub map: Converted,
    /// Each player's, with the lines of the feed and the hints that it has been sent.
    clients: BTreeMap<EntityId, (Peer, Vec<String>)>,
}

impl Lobby {
    /// `entities` are written as in `tests/cases`, and `settings` are lines of `[settings]`.
    pub fn new(game: &str, entities: &str, settings: &str) -> Self {
        Self::on(game, &cases::map(entities), settings)
    }

    pub fn on(game: &str, map: &MapFile, settings: &str) -> Self {
        let (sandbox, name) = (Sandbox::default(), format!("{game}/m"));
        sandbox.adopt_with(game, settings);
        sandbox.store(&name, map);
        let map = sandbox.regen(&name);
        Self {
            world: map.world(0),
            sandbox,
            map,
            clients: BTreeMap::new(),
        }
    }

    pub fn join<const N: usize>(&mut self, names: [&str; N]) -> [EntityId; N] {
        let players = names.map(|name| {
            let player = dotbsp_play::seat_person(&mut self.world, name, name);
            let peer = Peer::join(&mut self.world, Some(player));
            self.clients.insert(player, (peer, Vec::new()));
            player
        });
        self.wait(0.3);
        players
    }

    pub fn leave(&mut self, player: EntityId) {
        let (peer, _) = self.clients.remove(&player).unwrap();
        self.world.remove_peer(peer.id);
        self.world.remove_player(player);
        self.wait(0.3);
    }

    /// Goes on in a world that is restored from a save of this one.
    pub fn reload(&mut self) {
        let (saved, components) = (self.world.save().unwrap(), self.map.plugins().components());
        let blueprint = self.world.blueprint().clone();
        self.world = World::restore(blueprint, components, &saved, plain::callables()).unwrap();
        for (&player, (peer, _)) in &mut self.clients {
            *peer = Peer::join(&mut self.world, Some(player));
        }
    }

    pub fn wait(&mut self, seconds: f64) {
        wait(&mut self.world, seconds);
        assert_eq!(self.world.fault(), None);
    }

    /// Waits for a phase of the round, and then until the screens show it.
    #[track_caller]
    pub fn until(&mut self, phase: &str) {
        for _ in 0..600 {
            if self.fact("phase") == phase {
                return self.wait(0.3);
            }
            self.wait(0.1);
        }
        panic!("after a minute the phase is {}", self.fact("phase"));
    }

    /// One of the game's. A player in it is given by name.
    pub fn fact(&self, name: &str) -> String {
        match self.world.fact(None, name) {
            dotbsp_world::Value::Entity(player) => self.world.player_name(player),
            other => other.to_string(),
        }
    }

    pub fn fact_of(&self, entity: EntityId, name: &str) -> String {
        self.world.fact(Some(entity), name).to_string()
    }

    /// The players who have a fact with this text.
    pub fn with(&self, fact: &str, text: &str) -> Vec<EntityId> {
        let players = self.world.players().iter().copied();
        Vec::from_iter(players.filter(|&player| self.fact_of(player, fact) == text))
    }

    #[track_caller]
    pub fn named(&self, name: &str) -> EntityId {
        self.world.find(name)[0]
    }

    pub fn health(&self, player: EntityId) -> i32 {
        self.world.body(player).unwrap().health
    }

    pub fn is_alive(&self, player: EntityId) -> bool {
        self.world.body(player).unwrap().is_alive
    }

    /// Of a player's feet, or of anything else's origin.
    pub fn place(&self, entity: EntityId) -> Vec3 {
        self.world.entity(entity).unwrap().pose.origin
    }

    /// Stands a player on the floor.
    pub fn put(&mut self, player: EntityId, [x, y]: [f32; 2]) {
        let (origin, angles) = (Vec3::new(x, y, 1.0), None);
        self.world
            .apply_motion(player, Motion::Teleport { origin, angles });
        self.world
            .apply_motion(player, Motion::Velocity(Vec3::ZERO));
        self.wait(0.3);
    }

    pub fn face(&mut self, player: EntityId, target: EntityId) {
        let middle = (&self.world as &dyn Services).middle(target);
        self.face_point(player, middle.unwrap_or(self.place(target)));
    }

    pub fn face_point(&mut self, player: EntityId, point: Vec3) {
        let view = facing(point - self.world.body(player).unwrap().eyes);
        let command = Command {
            look: Some([view.x, view.y]),
            ..Command::default()
        };
        act(&mut self.world, player, command, 0.3);
    }

    /// For one tick, and then lets the screens catch up.
    pub fn press(&mut self, player: EntityId, buttons: Buttons) {
        hold(&mut self.world, player, buttons, 0.0);
        self.wait(0.3);
    }

    /// Faces a target, and holds the attack down for so many seconds.
    pub fn attack(&mut self, player: EntityId, target: EntityId, seconds: f64) {
        self.face(player, target);
        hold(&mut self.world, player, Buttons::ATTACK, seconds);
    }

    /// All that a player's client has been sent so far.
    pub fn client(&mut self, player: EntityId) -> &Replica {
        let (peer, told) = self.clients.get_mut(&player).unwrap();
        for record in peer.hear() {
            if let Record::Event(event) = record {
                told.extend(event.read::<Feed>().map(|feed| feed.text));
                told.extend(event.read::<Hint>().map(|hint| hint.text));
            }
        }
        &peer.replica
    }

    /// The words on a player's screen, an item to a line, and then all that they have been told.
    pub fn screen(&mut self, player: EntityId) -> String {
        let replica = self.client(player);
        let mut lines = Vec::from_iter(replica.hud().map(|(_, item)| words(item)));
        let own = replica.own();
        lines.extend(own.blind.iter().chain(&own.prompt).cloned());
        lines.extend(own.menu.iter().map(|menu| menu.choices.join(", ")));
        lines.extend(self.clients[&player].1.iter().cloned());
        lines.join("\n") + "\n"
    }

    #[track_caller]
    pub fn shows(&mut self, player: EntityId, text: &str) {
        let screen = self.screen(player);
        assert!(screen.contains(text), "no {text:?} in:\n{screen}");
    }

    #[track_caller]
    pub fn hides(&mut self, player: EntityId, text: &str) {
        let screen = self.screen(player);
        assert!(!screen.contains(text), "{text:?} in:\n{screen}");
    }
}

fn words(item: &HudItem) -> String {
    match item {
        HudItem::Identity(identity) => identity.text.clone(),
        HudItem::Objective(text) | HudItem::Prompt(text) => text.clone(),
        HudItem::Clock(clock) => format!("{}: {:?}", clock.label, clock.reading),
        HudItem::Counter(counter) => match counter.total {
            Some(total) => format!("{}: {} of {total}", counter.label, counter.value),
            None => format!("{}: {}", counter.label, counter.value),
        },
        HudItem::Banner(banner) => format!("{}: {}", banner.title, banner.detail),
        HudItem::Marker(marker) => format!("marker: {}", marker.label),
        HudItem::Scoreboard(board) => {
            let rows = Vec::from_iter(board.rows.iter().map(|row| row.cells.join(" | ")));
            format!("{}\n{}", board.title, rows.join("\n"))
        }
        other => format!("{other:?}"),
    }
}
