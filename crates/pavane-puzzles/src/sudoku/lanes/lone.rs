//! Deductions in one node, with a box in each lane. It gets less done than a full crowd, but answers sooner.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16};

use super::node::Node;
use super::revise::{Signs, revise, tightness};

/// For each lane, the bytes of the box that lies so many bands and stacks further on.
const fn shifted<const B: usize>(bands: usize, stacks: usize) -> [u8; 32] {
    let mut bytes = [0; 32];
    let mut at = 0;
    while at < 32 {
        let band = at / 8;
        let stack = at / 2 % 4;
        let from = (band + bands) % B * 8 + (stack + stacks) % B * 2 + at % 2;
        bytes[at] = if band < B && stack < B { from } else { at } as u8;
        at += 1;
    }
    bytes
}

/// In each box's lane, the value of the box that lies `step` further along its band or stack.
#[inline(always)]
fn neighbour<S: Simd, const B: usize>(simd: S, boxes: u16x16<S>, direction: usize, step: usize) -> u16x16<S> {
    let along = const { [shifted::<B>(0, 1), shifted::<B>(0, 2), shifted::<B>(0, 3)] };
    let down = const { [shifted::<B>(1, 0), shifted::<B>(2, 0), shifted::<B>(3, 0)] };
    boxes.swizzle_dyn(u8x32::from_slice(simd, &[along, down][direction][step - 1]))
}

/// Deduces all that follows. Returns the key of the band to guess in, or nothing if the node is dead.
#[inline(always)]
pub(super) fn settle<S: Simd, const B: usize>(simd: S, node: &mut Node<B>) -> Option<u16> {
    let boxes = if B == 3 { 0x777 } else { 0xffff };
    let mut triads = [[u16x16::splat(simd, 0); B]; 2];
    for direction in 0..2 {
        for line in 0..B {
            triads[direction][line] = u16x16::from_slice(simd, node.0[direction][line].as_flattened());
        }
    }
    let sizes = loop {
        let mut near = [[triads[0]; B], [triads[1]; B]];
        for direction in 0..2 {
            for step in 1..B {
                for line in 0..B {
                    near[direction][step][line] =
                        neighbour::<S, B>(simd, triads[direction][line], direction, step);
                }
            }
        }
        let mut signs = Signs::new(simd);
        let sizes;
        (triads, sizes) = revise(simd, &near, &mut signs);
        let (dead, still) = signs.dead_and_still::<S, B>();
        if dead & boxes != 0 {
            return None;
        }
        if still & boxes == boxes {
            break sizes;
        }
    };
    let mut tightest = u16x16::splat(simd, !0);
    for direction in 0..2 {
        for line in 0..B {
            triads[direction][line].store_slice(node.0[direction][line].as_flattened_mut());
        }
        let mut size = sizes[direction];
        for step in 1..B {
            size += neighbour::<S, B>(simd, sizes[direction], direction, step);
        }
        let index = u16x16::from_fn(simd, |lane| (direction * B + [lane / 4, lane % 4][direction]) as u16);
        tightest = tightest.min(tightness::<S, _, B>(size, index));
    }
    Some(tightest.reduce_min())
}
