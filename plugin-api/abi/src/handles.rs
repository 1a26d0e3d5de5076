//! What each side lends to the other: a plugin's objects, and the host's services.

use crate::RawTable;
use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RResult, RSlice, RStr, RString, RVec};
use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What a call into a plugin returns. A panic inside it comes back as the error's text.
pub type Outcome<T> = RResult<T, RString>;

/// State that belongs to a plugin. The host only holds it, hands it back and drops it.
#[repr(C)]
#[derive(StableAbi)]
pub struct Object {
    data: *mut (),
    owner: *const u8,
    free: unsafe extern "C" fn(*mut ()),
}

/// The services of the running map, for the length of one call.
#[repr(C)]
#[derive(StableAbi)]
pub struct Host<'a> {
    data: *mut (),
    serve: unsafe extern "C" fn(*mut (), u16, RSlice<'_, u8>, &mut RVec<u8>) -> bool,
    query: extern "C" fn(id: RStr<'_>) -> ROption<RawTable>,
    borrowed: PhantomData<&'a mut ()>,
}

/// One call into a plugin. The table that is called says how its message is encoded.
#[repr(C)]
#[derive(StableAbi)]
pub struct Frame<'a> {
    /// For calling back.
    pub host: Host<'a>,
    /// For a component: the game of its own plugin, unless that is running.
    pub game: ROption<&'a mut Object>,
    /// What is asked.
    pub message: RSlice<'a, u8>,
}

type Held = Box<dyn Any + Send + Sync>;

/// Each library has its own, so its address tells whose an object is.
static OWNER: u8 = 0;

// SAFETY: an object owns a `Held`, which is both.
unsafe impl Send for Object {}
// SAFETY: as above.
unsafe impl Sync for Object {}

impl Object {
    /// Boxes a value.
    pub fn new(value: impl Any + Send + Sync) -> Self {
        unsafe extern "C" fn free(data: *mut ()) {
            // SAFETY: `data` came from `Box::into_raw` below, and an object is dropped once.
            let held = unsafe { Box::from_raw(data.cast::<Held>()) };
            _ = catch_unwind(AssertUnwindSafe(|| drop(held)));
        }
        let data = Box::into_raw(Box::new(Box::new(value) as Held)).cast();
        Self {
            data,
            owner: &raw const OWNER,
            free,
        }
    }

    /// The value, if this library made it and it is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        // SAFETY: this library's `new` made `data`, from a `Held`.
        let held = self
            .is_ours()
            .then(|| unsafe { &*self.data.cast::<Held>() });
        held?.downcast_ref()
    }

    /// As [`get`](Self::get).
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        // SAFETY: as in `get`, and the object is borrowed whole.
        let held = self
            .is_ours()
            .then(|| unsafe { &mut *self.data.cast::<Held>() });
        held?.downcast_mut()
    }

    fn is_ours(&self) -> bool {
        std::ptr::eq(self.owner, &raw const OWNER)
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: `free` belongs to `data`, and a library is never unloaded.
        unsafe { (self.free)(self.data) }
    }
}

impl<'a> Host<'a> {
    /// `serve` gets a service's number and its arguments, writes the reply, and says whether it could.
    pub fn new<F: FnMut(u16, &[u8], &mut RVec<u8>) -> bool>(serve: &'a mut F) -> Self {
        unsafe extern "C" fn call<F: FnMut(u16, &[u8], &mut RVec<u8>) -> bool>(
            data: *mut (),
            service: u16,
            arguments: RSlice<'_, u8>,
            reply: &mut RVec<u8>,
        ) -> bool {
            // SAFETY: `data` is the `&mut F` that the `Host` still borrows.
            let serve = unsafe { &mut *data.cast::<F>() };
            catch_unwind(AssertUnwindSafe(|| serve(service, &arguments, reply))).unwrap_or(false)
        }
        extern "C" fn no_tables(_: RStr<'_>) -> ROption<RawTable> {
            ROption::RNone
        }
        Self {
            data: std::ptr::from_mut(serve).cast(),
            serve: call::<F>,
            query: no_tables,
            borrowed: PhantomData,
        }
    }

    /// Offers the host's tables through [`query`](Self::query).
    #[must_use]
    pub fn with_tables(self, query: extern "C" fn(id: RStr<'_>) -> ROption<RawTable>) -> Self {
        Self { query, ..self }
    }

    /// Appends a service's reply. False if the host does not know it, or failed.
    pub fn serve(&mut self, service: u16, arguments: &[u8], reply: &mut RVec<u8>) -> bool {
        // SAFETY: `new` paired `serve` with `data`.
        unsafe { (self.serve)(self.data, service, arguments.into(), reply) }
    }

    /// A table of the host's, by its id. A plugin of level 1 is offered none.
    pub fn query(&self, id: &str) -> Option<RawTable> {
        (self.query)(id.into()).into_option()
    }
}
