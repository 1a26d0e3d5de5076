//! An input's name, type and handler, in one entry.

use super::{Context, DeclaredInput, Sending, Value};

/// One input of the component `C`. A value that does not convert to the
/// handler's type drops the input, as in the engine.
pub struct Input<C> {
    pub(crate) declared: DeclaredInput,
    handler: Handler<C>,
}

enum Handler<C> {
    Void(fn(&mut C, &mut Context)),
    Bool(fn(&mut C, &mut Context, bool)),
    Int(fn(&mut C, &mut Context, i32)),
    Float(fn(&mut C, &mut Context, f32)),
    Text(fn(&mut C, &mut Context, &str)),
    Any(fn(&mut C, &mut Context, &Value)),
}

impl<C> Input<C> {
    /// Enables the entity.
    pub const ENABLE: Self = Self::void("Enable", |_, cx| cx.set_enabled(true));
    /// Disables the entity.
    pub const DISABLE: Self = Self::void("Disable", |_, cx| cx.set_enabled(false));
    /// Enables the entity if it is disabled, and otherwise disables it.
    pub const TOGGLE: Self = Self::void("Toggle", |_, cx| cx.set_enabled(!cx.is_enabled()));

    /// Takes no value, and so accepts any.
    pub const fn void(name: &'static str, handler: fn(&mut C, &mut Context)) -> Self {
        Self::new(name, Handler::Void(handler))
    }

    /// Takes true or false.
    pub const fn bool(name: &'static str, handler: fn(&mut C, &mut Context, bool)) -> Self {
        Self::new(name, Handler::Bool(handler))
    }

    /// Takes an integer.
    pub const fn int(name: &'static str, handler: fn(&mut C, &mut Context, i32)) -> Self {
        Self::new(name, Handler::Int(handler))
    }

    /// Takes a float.
    pub const fn float(name: &'static str, handler: fn(&mut C, &mut Context, f32)) -> Self {
        Self::new(name, Handler::Float(handler))
    }

    /// Takes text.
    pub const fn text(name: &'static str, handler: fn(&mut C, &mut Context, &str)) -> Self {
        Self::new(name, Handler::Text(handler))
    }

    /// Takes the value as it comes.
    pub const fn any(name: &'static str, handler: fn(&mut C, &mut Context, &Value)) -> Self {
        Self::new(name, Handler::Any(handler))
    }

    /// Known and deliberately not acted on. Coverage lists it with the reason.
    pub const fn ignored(name: &'static str, reason: &'static str) -> Self {
        Self {
            declared: DeclaredInput::new(name, Some(reason)),
            handler: Handler::Void(|_, _| {}),
        }
    }

    /// For an input that acts on some links only: `check` tells coverage why another would come to nothing.
    #[must_use]
    pub const fn unless(mut self, check: fn(&Sending) -> Option<&'static str>) -> Self {
        self.declared.check = Some(super::declaration::Check::Own(check));
        self
    }

    /// `None` if the value does not convert.
    pub(crate) fn handle(&self, component: &mut C, cx: &mut Context, value: &Value) -> Option<()> {
        match (&self.handler, value) {
            (Handler::Void(handler), _) => handler(component, cx),
            (Handler::Bool(handler), _) => handler(component, cx, value.as_bool()?),
            (Handler::Int(handler), _) => handler(component, cx, value.as_int()?),
            (Handler::Float(handler), _) => handler(component, cx, value.as_float()?),
            (Handler::Text(handler), Value::Entity(entity)) => {
                let name = cx.world.name(*entity).to_owned();
                handler(component, cx, &name);
            }
            (Handler::Text(handler), _) => handler(component, cx, value.as_text()?),
            (Handler::Any(handler), _) => handler(component, cx, value),
        }
        Some(())
    }

    const fn new(name: &'static str, handler: Handler<C>) -> Self {
        let takes: fn(&Value) -> bool = match handler {
            Handler::Void(_) | Handler::Any(_) => |_| true,
            Handler::Bool(_) => |value| value.as_bool().is_some(),
            Handler::Int(_) | Handler::Float(_) => |value| value.as_int().is_some(),
            Handler::Text(_) => {
                |value| matches!(value, Value::Entity(_)) || value.as_text().is_some()
            }
        };
        Self {
            declared: DeclaredInput::new(name, None).taking(takes),
            handler,
        }
    }
}
