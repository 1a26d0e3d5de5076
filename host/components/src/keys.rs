//! Ways of reading a key that several components share.

use dotbsp_plugin::component::Context;

/// A float key, or `usual` where it is absent, 0 or negative.
pub(crate) fn positive_or(cx: &Context, key: &str, usual: f32) -> f32 {
    let value = cx.float(key);
    if value > 0.0 { value } else { usual }
}
