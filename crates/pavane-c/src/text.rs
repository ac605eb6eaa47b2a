//! Text on its way from and to C.

use std::ffi::{CStr, CString, c_char};

use crate::error::{Result, bad_argument};

/// # Safety
/// `text` is null, or ends in a zero byte and outlives the call.
pub unsafe fn from_c<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: as the caller has promised.
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map(Some).map_err(|error| bad_argument(format!("`{name}` is not UTF-8: {error}")))
}

/// A zero byte, which a name in a file may hold, would cut the text short.
pub fn to_c(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Frees a name that a problem gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_name_free(name: *mut c_char) {
    if !name.is_null() {
        // SAFETY: it came from `CString::into_raw`.
        drop(unsafe { CString::from_raw(name) });
    }
}
