//! A component's view of its own entity.

use super::{
    Call, Damage, Declaration, Effect, EntityId, Event, Motion, Pose, Roles, Stream, Value, Vec3,
    World, Wrapped,
};
use crate::game::{Erased, Game};
use dotbsp_keys::Target;

/// What a component is called with. Reading a key or firing an output that the
/// component does not declare is a bug, and panics in a debug build.
pub struct Context<'a> {
    /// The rest of the world.
    pub world: &'a mut dyn World,
    /// The component's own entity.
    pub me: EntityId,
    /// Who is behind the input being handled.
    pub roles: Roles,
    /// A number for the link that sent the input; 0 if no link did.
    pub link: u32,
    declaration: &'a Declaration,
}

impl<'a> Context<'a> {
    #[doc(hidden)]
    pub fn new(
        world: &'a mut dyn World,
        declaration: &'a Declaration,
        me: EntityId,
        roles: Roles,
        link: u32,
    ) -> Self {
        Self {
            world,
            me,
            roles,
            link,
            declaration,
        }
    }

    /// The component inside this one.
    pub fn wrapped(&mut self) -> Wrapped<'_> {
        Wrapped {
            world: self.world,
            roles: self.roles,
        }
    }

    /// Works on the state of this plugin's own game. `None` if that is not a `G`, or if one
    /// of its hooks is what has set this component off.
    pub fn with_game<G: Game, T>(
        &mut self,
        work: impl FnOnce(&mut G, &mut dyn World) -> T,
    ) -> Option<T> {
        let mut game = self.world.game_slot(0)?.take()?;
        let result = game
            .downcast::<Erased<G>>()
            .map(|game| work(&mut game.0, self.world));
        *self.world.game_slot(0)? = Some(game);
        result
    }

    /// A key's text; empty if it is absent.
    pub fn text(&self, key: &str) -> &str {
        debug_assert!(
            self.declaration.reads(key),
            "{} does not declare the key {key}",
            self.declaration.name
        );
        self.text_of(self.me, key)
    }

    /// A key of any entity; empty if it is absent.
    pub fn text_of(&self, entity: EntityId, key: &str) -> &str {
        self.world.key(entity, key)
    }

    /// A key of any entity as a float; 0 if it is absent.
    pub fn float_of(&self, entity: EntityId, key: &str) -> f32 {
        dotbsp_keys::float(self.text_of(entity, key))
    }

    /// The first entity with the name that a key of this or another entity holds.
    pub fn named_by(&self, entity: EntityId, key: &str) -> Option<EntityId> {
        self.world.find(self.text_of(entity, key)).first().copied()
    }

    /// A key as the engine reads an integer; 0 if it is absent.
    pub fn int(&self, key: &str) -> i32 {
        dotbsp_keys::int(self.text(key))
    }

    /// A key as the engine reads a float; 0 if it is absent.
    pub fn float(&self, key: &str) -> f32 {
        dotbsp_keys::float(self.text(key))
    }

    /// A float key, or `usual` where it is 0 or absent.
    pub fn float_or(&self, key: &str, usual: f32) -> f32 {
        let value = self.float(key);
        if value == 0.0 { usual } else { value }
    }

    /// Three floats; missing parts are 0.
    pub fn vector(&self, key: &str) -> Vec3 {
        dotbsp_keys::floats(self.text(key)).into()
    }

    /// Red, green, blue and alpha; missing parts are 0.
    pub fn colour(&self, key: &str) -> [u8; 4] {
        dotbsp_keys::floats(self.text(key)).map(|channel| channel as i32 as u8)
    }

    /// Whether a bit of `spawnflags` is set.
    pub fn flag(&self, bit: i32) -> bool {
        self.int("spawnflags") & bit != 0
    }

    /// The entities named by the keys `<stem>01` to `<stem><count>`, in that order.
    pub fn numbered(&self, stem: &str, count: u8) -> Vec<Vec<EntityId>> {
        (1..=count)
            .map(|number| self.world.find(self.text(&format!("{stem}{number:02}"))))
            .collect()
    }

    /// The first entity with a name, which may also be `!activator`, `!caller` or `!self`.
    pub fn find_first(&self, name: &str) -> Option<EntityId> {
        match Target::of(name) {
            Target::Activator => self.roles.activator,
            Target::Caller => self.roles.caller,
            Target::Itself => Some(self.me),
            _ => self.world.find(name).first().copied(),
        }
    }

    /// The activator, if it is a player.
    pub fn player(&self) -> Option<EntityId> {
        self.roles
            .activator
            .filter(|activator| self.world.players().contains(activator))
    }

    /// Where this entity is.
    pub fn pose(&self) -> Pose {
        self.world.pose(self.me).unwrap_or_default()
    }

    /// Whether this entity is enabled.
    pub fn is_enabled(&self) -> bool {
        self.world.is_enabled(self.me)
    }

    /// Enables or disables this entity.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.world.set_enabled(self.me, enabled);
    }

    /// Makes this entity the activator of what it fires from here on.
    pub fn take_activator(&mut self) {
        self.roles.activator = Some(self.me);
    }

    /// Fires an output with no value, passing on the activator.
    pub fn fire(&mut self, output: &str) {
        self.fire_with(output, Value::None);
    }

    /// Fires an output with a value, passing on the activator.
    pub fn fire_with(&mut self, output: &str, value: Value) {
        self.fire_as(
            output,
            value,
            Roles {
                caller: Some(self.me),
                ..self.roles
            },
        );
    }

    /// Fires an output with any activator and caller.
    pub fn fire_as(&mut self, output: &str, value: Value, roles: Roles) {
        debug_assert!(
            self.declaration.raises(output),
            "{} does not declare the output {output}",
            self.declaration.name
        );
        self.world.fire(self.me, output, value, roles);
    }

    /// Queues an input for this entity itself.
    pub fn send_self(&mut self, input: &str, delay: f32) {
        self.world.send(
            self.me,
            input,
            delay,
            Roles {
                caller: Some(self.me),
                ..self.roles
            },
        );
    }

    /// Has [`Component::think`](super::Component::think) called after this long.
    pub fn think_in(&mut self, seconds: f32) {
        self.world.think_in(self.me, Some(seconds));
    }

    /// A random number between the two.
    pub fn random(&mut self, stream: Stream, from: f32, to: f32) -> f32 {
        from + (to - from) * self.world.random(stream)
    }

    /// A random index below `count`, from the logic stream. `None` if `count` is 0.
    pub fn pick(&mut self, count: usize) -> Option<usize> {
        self.world.pick(count)
    }

    /// Whether this entity's class name starts so.
    pub fn class_starts_with(&self, start: &str) -> bool {
        self.world
            .class(self.me)
            .and_then(|class| class.get(..start.len()))
            .is_some_and(|head| head.eq_ignore_ascii_case(start))
    }

    /// Hurts a body or a breakable, with this entity as the attacker.
    pub fn hurt(&mut self, victim: EntityId, amount: f32, kind: i32) {
        self.world.hurt(Damage {
            victim,
            amount,
            kind,
            attacker: Some(self.me),
        });
    }

    /// Calls the game's `move_body`.
    pub fn move_body(&mut self, body: EntityId, motion: Motion) {
        self.world.call(Call::MoveBody(body, motion));
    }

    /// Calls the game's `effect` for this entity.
    pub fn effect<'n>(
        &mut self,
        kind: &str,
        on: bool,
        data: impl IntoIterator<Item = (&'n str, Value)>,
    ) {
        let data = data
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value))
            .collect();
        self.world.call(Call::Effect(Effect {
            kind: kind.to_owned(),
            entity: self.me,
            on,
            data,
        }));
    }

    /// Calls the game's `event`.
    pub fn event(&mut self, event: Event) {
        self.world.call(Call::Event(event));
    }
}
