//! The tables behind the opaque handles.
//!
//! A handle looks like a pointer, so that a C compiler tells the kinds apart, but it is a serial
//! number and is never followed. No number is given out twice, even for another kind.

use crate::status::{DOTBSP_ERROR_BUSY, DOTBSP_ERROR_HANDLE, DOTBSP_ERROR_PANIC, Error, Result};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handle(usize);

/// The live objects of one kind.
pub(crate) struct Table<T> {
    /// What messages call the kind.
    kind: &'static str,
    slots: Mutex<BTreeMap<Handle, Slot<T>>>,
}

/// It is emptied when its object is freed, as another thread may already have looked it up.
type Slot<T> = Arc<Mutex<Option<T>>>;

impl Handle {
    pub fn unused() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub fn to_pointer<T>(self) -> *mut T {
        std::ptr::without_provenance_mut(self.0)
    }
}

impl<T> From<*mut T> for Handle {
    fn from(pointer: *mut T) -> Self {
        Self(pointer.addr())
    }
}

impl<T> Table<T> {
    pub const fn new(kind: &'static str) -> Self {
        let slots = Mutex::new(BTreeMap::new());
        Self { kind, slots }
    }

    pub fn insert(&self, handle: Handle, object: T) {
        let slot = Arc::new(Mutex::new(Some(object)));
        self.slots().insert(handle, slot);
    }

    /// It never waits for an object that is in use, so callables cannot deadlock.
    pub fn with<R>(&self, handle: Handle, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let slot = self.slot(handle)?;
        let mut object = match slot.try_lock() {
            Ok(object) => object,
            Err(TryLockError::WouldBlock) => return Err(self.busy()),
            Err(TryLockError::Poisoned(_)) => {
                let message = format!("dotbsp has panicked in this {}; free it", self.kind);
                return Err(Error::new(DOTBSP_ERROR_PANIC, message));
            }
        };
        work(object.as_mut().ok_or_else(|| self.stale(handle))?)
    }

    /// It also takes an object that a panic has left behind.
    pub fn remove(&self, handle: Handle) -> Result<T> {
        let slot = self.slot(handle)?;
        let object = match slot.try_lock() {
            Ok(mut object) => object.take(),
            Err(TryLockError::WouldBlock) => return Err(self.busy()),
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner().take(),
        };
        self.slots().remove(&handle);
        object.ok_or_else(|| self.stale(handle))
    }

    fn slot(&self, handle: Handle) -> Result<Slot<T>> {
        let slot = self.slots().get(&handle).cloned();
        slot.ok_or_else(|| self.stale(handle))
    }

    fn slots(&self) -> MutexGuard<'_, BTreeMap<Handle, Slot<T>>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stale(&self, handle: Handle) -> Error {
        let kind = self.kind;
        let message = if handle == Handle(0) {
            format!("`{kind}` is null")
        } else {
            format!("`{kind}` has been freed, or never was a {kind}")
        };
        Error::new(DOTBSP_ERROR_HANDLE, message)
    }

    fn busy(&self) -> Error {
        let message = format!("another call on this {} has not returned", self.kind);
        Error::new(DOTBSP_ERROR_BUSY, message)
    }
}
