//! Where the system refuses memory, as under `ulimit -v`, the command says so and exits instead of aborting.
//! Large blocks get large pages.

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

/// Asks for large pages where Linux gives them only on request. They spare a large problem most of its page
/// faults. Zeroed blocks do not ask, since a table that is barely used would be cleared whole.
#[inline]
fn with_large_pages(block: *mut u8, size: usize) -> *mut u8 {
    const LARGE_BLOCK: usize = 8 << 20;
    if size >= LARGE_BLOCK && !block.is_null() {
        // SAFETY: this advice changes no contents. It takes in the whole first page, because a mapping that it
        // split could no longer grow in place.
        #[cfg(target_os = "linux")]
        unsafe {
            let offset = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(offset).cast(), offset + size, libc::MADV_HUGEPAGE);
        }
    }
    block
}

// SAFETY: every call goes to the system's allocator unchanged, and `checked` does not unwind.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        with_large_pages(checked(unsafe { System.alloc(layout) }), layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        with_large_pages(checked(unsafe { System.realloc(block, layout, size) }), size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}
