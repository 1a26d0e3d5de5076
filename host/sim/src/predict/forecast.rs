//! One body's next ticks, from where the authority last had it.

use super::{BodySnapshot, Circumstances, Mirror};
use crate::collide::Aabb;
use crate::games::Callables;
use crate::movement::Hold;
use crate::{Sim, Tick, bodies, logic, space};
use dotbsp_plugin::component::{Audience, BodyState, Buttons, Command, EntityId};

pub struct Forecast {
    sim: Sim,
    player: EntityId,
}

impl Mirror {
    /// `None` until the mirror has the client's own player.
    pub fn forecast(&self, body: &BodySnapshot, around: &Circumstances) -> Option<Forecast> {
        let player = self.twin(self.player?)?;
        let mut sim = self.sim.fork(Callables {
            move_body: Some(Box::new(|sim, (id, motion)| {
                bodies::apply_motion(sim, id, motion)
            })),
            ..Callables::default()
        });
        self.set_circumstances(&mut sim, player, around)?;

        let mut locomotion = body.locomotion;
        if let Some(ground) = &mut locomotion.walker.ground {
            ground.entity = ground.entity.and_then(|id| self.twin(id));
        }
        if let Some(Hold::Line(ladder)) = locomotion.walker.hold {
            locomotion.walker.hold = self.twin(ladder).map(Hold::Line);
        }
        bodies::set_locomotion(&mut sim, player, locomotion);
        let touching = body.touching.iter().filter_map(|&id| self.twin(id));
        space::set_touching(&mut sim, player, touching.collect());
        let blockers = body.blockers.iter().map(|&[low, high]| Aabb { low, high });
        sim.space.set_unseen_blockers(blockers.collect());
        // The authority has already freed the body from whatever appeared around it.
        sim.space.take_solid_change();
        Some(Forecast { sim, player })
    }

    fn set_circumstances(
        &self,
        sim: &mut Sim,
        player: EntityId,
        around: &Circumstances,
    ) -> Option<()> {
        bodies::set_profile(sim, around.profile).ok()?;
        for (key, value) in &around.keys {
            logic::set_key(sim, player, key, value);
        }
        for &(barrier, stops_player) in &around.barriers {
            if let Some(twin) = self.twin(barrier) {
                // An audience of the barrier itself has no player in it.
                let stopped = if stops_player { player } else { twin };
                space::set_solid_to(sim, twin, Some(Audience::Player(stopped)));
            }
        }
        let ladders = around.ladders.iter();
        let ladders = ladders.filter_map(|&(id, ladder)| Some((self.twin(id)?, ladder)));
        sim.space.replace_ladders(ladders.collect());
        Some(())
    }
}

impl Forecast {
    /// Runs the parts of a tick that move a body. It uses and attacks nothing.
    pub fn step(&mut self, command: Command) {
        let held = |button| Buttons::when(button, command.buttons.has(button));
        let buttons = held(Buttons::JUMP) | held(Buttons::CROUCH);
        let sim = &mut self.sim;
        bodies::command(sim, self.player, Command { buttons, ..command });
        bodies::move_and_touch(sim);
        space::run_movers(sim);
        space::report_departures(sim);
        bodies::free_stuck(sim);
        sim.clock.now.0 = sim.clock.now.0.saturating_add(1);
    }

    /// The tick that runs next.
    pub fn now(&self) -> Tick {
        self.sim.now()
    }

    /// Only what movement decides is foretold: not its health, and not the ids of entities.
    pub fn body(&self) -> BodyState {
        let body = bodies::body(&self.sim, self.player);
        body.map(|it| it.state(bodies::profile(&self.sim)))
            .unwrap_or_default()
    }
}
