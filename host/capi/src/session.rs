//! The loaded worlds, and how a call reaches one: by its lock, or from inside a callable by a loan.

use crate::callables::Callbacks;
use crate::handles::{Handle, Table};
use crate::status::{DOTBSP_ERROR_BUSY, Error, Result};
use dotbsp_world::{Plugins, World};
use std::cell::Cell;

/// A world, and what is needed to restore it.
pub(crate) struct Session {
    pub world: World,
    pub plugins: Plugins,
    pub callbacks: Callbacks,
}

static SESSIONS: Table<Session> = Table::new("world");

#[derive(Clone, Copy)]
struct Loan {
    handle: Handle,
    world: *mut World,
}

thread_local! {
    /// The world whose callable this thread is running. It is empty while a call is using that world.
    static LOAN: Cell<Option<Loan>> = const { Cell::new(None) };
}

pub(crate) fn insert(handle: Handle, session: Session) {
    SESSIONS.insert(handle, session);
}

pub(crate) fn remove(handle: Handle) -> Result<Session> {
    refuse_in_callable(handle)?;
    SESSIONS.remove(handle)
}

/// For work that needs a world between two ticks, and so cannot be done from its callables.
pub(crate) fn with_session<R>(
    handle: impl Into<Handle>,
    work: impl FnOnce(&mut Session) -> Result<R>,
) -> Result<R> {
    let handle = handle.into();
    refuse_in_callable(handle)?;
    SESSIONS.with(handle, work)
}

/// For work that a callable may ask for too.
pub(crate) fn with_world<R>(
    handle: impl Into<Handle>,
    work: impl FnOnce(&mut World) -> Result<R>,
) -> Result<R> {
    let handle = handle.into();
    let Some(loan) = loan_of(handle) else {
        return SESSIONS.with(handle, |session| work(&mut session.world));
    };
    LOAN.set(None);
    // SAFETY: `lend` is further up this thread's stack, and leaves its `&mut World` alone until it
    // has ended the loan. The cell is now empty, so nothing else can make a second reference.
    let result = work(unsafe { &mut *loan.world });
    LOAN.set(Some(loan));
    result
}

/// Runs a C callable, which meanwhile reaches `world` through its handle.
pub(crate) fn lend<R>(handle: Handle, world: &mut World, callable: impl FnOnce() -> R) -> R {
    let outer = LOAN.replace(Some(Loan { handle, world }));
    let result = callable();
    let returned = LOAN.replace(outer);
    // A panic in a call that the callable made had to stop at C's frames. It goes on from here, so
    // that it poisons the world's lock.
    assert!(
        returned.is_some(),
        "a callable's call into its world failed"
    );
    result
}

fn loan_of(handle: Handle) -> Option<Loan> {
    LOAN.get().filter(|loan| loan.handle == handle)
}

fn refuse_in_callable(handle: Handle) -> Result<()> {
    if loan_of(handle).is_some() {
        let message = "a callable cannot advance, save, restore or free its own world";
        return Err(Error::new(DOTBSP_ERROR_BUSY, message));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::status::{DOTBSP_ERROR_PANIC, DOTBSP_OK, dotbsp_last_error, guard};
    use crate::world::{dotbsp_world_advance, dotbsp_world_free};
    use dotbsp_world::{Settings, plain};
    use std::ffi::CStr;

    fn empty_world() -> Handle {
        let (handle, plugins) = (Handle::unused(), Plugins::default());
        let world = World::new(
            Default::default(),
            plugins.components(),
            Settings::default(),
            plain::callables(),
        );
        let session = Session {
            world,
            plugins,
            callbacks: Callbacks::default(),
        };
        insert(handle, session);
        handle
    }

    fn panic_in(handle: Handle) {
        let status = guard(|| with_world(handle, |_| panic!("a bug")));
        // SAFETY: the message is valid until this thread's next error.
        let message = unsafe { CStr::from_ptr(dotbsp_last_error()) };
        assert_eq!(
            (status, message),
            (DOTBSP_ERROR_PANIC, c"dotbsp panicked: a bug")
        );
    }

    fn assert_can_only_be_freed(handle: Handle) {
        let world = handle.to_pointer();
        assert_eq!(dotbsp_world_advance(world, 1), DOTBSP_ERROR_PANIC);
        assert_eq!(dotbsp_world_free(world), DOTBSP_OK);
    }

    #[test]
    fn a_panic_is_an_error_and_ends_only_its_own_world() {
        let [broken, other] = [empty_world(), empty_world()];
        panic_in(broken);
        assert_can_only_be_freed(broken);
        assert_eq!(dotbsp_world_advance(other.to_pointer(), 1), DOTBSP_OK);
    }

    #[test]
    fn a_panic_in_a_call_from_a_callable_ends_the_outer_call_too() {
        let handle = empty_world();
        let mut has_returned = false;
        let status = guard(|| {
            with_world(handle, |world| {
                lend(handle, world, || {
                    panic_in(handle);
                    has_returned = true;
                });
                Ok(())
            })
        });
        assert_eq!((has_returned, status), (true, DOTBSP_ERROR_PANIC));
        assert_can_only_be_freed(handle);
    }
}
