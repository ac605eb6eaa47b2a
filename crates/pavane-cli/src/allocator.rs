//! Where the system refuses memory, as under `ulimit -v`, the command says so and exits instead of aborting.

use std::alloc::{GlobalAlloc, Layout, System};

use crate::stopping;

#[global_allocator]
static ALLOCATOR: Checked = Checked;

struct Checked;

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        stopping::out_of_memory();
    }
    block
}

// SAFETY: every call goes to the system's allocator unchanged, and `checked` does not unwind.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}
