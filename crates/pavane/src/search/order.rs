//! An order of items and options that keeps neighbours together, whatever their order in the file.

use super::tuning::{DENSE_LENGTH, DENSE_PART};
use crate::core::instance::Instance;
use crate::core::lists::Lists;

/// The items that need options, as they come off when the one with the fewest options left is peeled
/// away again and again. On a board this starts in a corner and follows the edge of what is peeled.
fn peel(instance: &Instance, columns: &Lists<u32>) -> Vec<u32> {
    let mut waiting: Vec<u32> = instance.needy_items().collect();
    // The options left, above how long ago the item was touched: ties go to the latest.
    let mut keys: Vec<u64> = columns.iter().map(|column| (column.len() as u64) << 32 | 0xffff_ffff).collect();
    let mut peeled = vec![false; instance.option_count()];
    let mut order = Vec::with_capacity(waiting.len());
    while let Some(place) = (0..waiting.len()).min_by_key(|&place| keys[waiting[place] as usize]) {
        let item = waiting.remove(place);
        order.push(item);
        let age = u64::from(u32::MAX - order.len() as u32);
        for &option in &columns[item as usize] {
            if !std::mem::replace(&mut peeled[option as usize], true) {
                for &other in instance.items_of(option) {
                    let key = &mut keys[other as usize];
                    *key = ((*key >> 32) - 1) << 32 | age;
                }
            }
        }
    }
    order
}

/// The same instance with its needy items first, in peeling order, and options sorted by their first items.
pub(crate) fn localized(instance: Instance) -> Instance {
    // In a dense matrix every item meets every word of options, whatever the order.
    let ones = instance.one_count();
    let options = instance.option_count();
    let is_dense = ones > DENSE_LENGTH * options && DENSE_PART * ones > options * instance.item_count();
    if is_dense && instance.bounds.is_sorted_by_key(|bounds| bounds.min == 0) {
        return instance;
    }
    let mut items = peel(&instance, &instance.columns());
    items.extend((0..instance.item_count() as u32).filter(|&item| instance.bounds[item as usize].min == 0));
    sorted(&instance, &items)
}

/// The same instance with items in the order given, and options sorted by their first items.
fn sorted(instance: &Instance, items: &[u32]) -> Instance {
    let mut rank = vec![0u64; instance.item_count()];
    for (place, &item) in (0..).zip(items) {
        rank[item as usize] = place;
    }
    let mut options: Vec<([u64; 4], u32)> = Vec::with_capacity(instance.option_count());
    for option in instance.option_numbers() {
        let mut first = [u64::MAX; 4];
        for entry in instance.entries(option) {
            let mut key = rank[entry.item as usize] << 32 | u64::from(entry.colour);
            if key < first[3] {
                for kept in first.iter_mut() {
                    (*kept, key) = (key.min(*kept), key.max(*kept));
                }
            }
        }
        options.push((first, option));
    }
    options.sort_unstable();
    instance.select(items, &options.iter().map(|pair| pair.1).collect::<Vec<_>>())
}
