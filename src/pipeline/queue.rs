//! Putting outputs back in order, and weighing those that wait.

use std::collections::BTreeMap;

/// A job's number, and the number of a batch within that job.
pub(super) type Position = (usize, usize);

struct Early<T> {
    output: T,
    weight: usize,
    ends_job: bool,
}

pub(super) struct Queue<T> {
    /// The position of the first output that has not come yet.
    next: Position,
    in_order: Vec<T>,
    in_order_weight: usize,
    /// The outputs that came before their turn.
    early: BTreeMap<Position, Early<T>>,
    early_weight: usize,
}

impl<T> Queue<T> {
    pub(super) fn new() -> Self {
        Self { next: (0, 0), in_order: Vec::new(), in_order_weight: 0, early: BTreeMap::new(), early_weight: 0 }
    }

    pub(super) fn add(&mut self, position: Position, output: T, weight: usize, ends_job: bool) {
        let mut next = Some(Early { output, weight, ends_job });
        self.early_weight += weight;
        if position != self.next {
            return self.early.extend(next.map(|early| (position, early)));
        }
        while let Some(Early { output, weight, ends_job }) = next {
            self.next = if ends_job { (self.next.0 + 1, 0) } else { (self.next.0, self.next.1 + 1) };
            self.in_order.push(output);
            self.early_weight -= weight;
            self.in_order_weight += weight;
            next = self.early.remove(&self.next);
        }
    }

    /// The first job that has not ended.
    pub(super) fn first_job(&self) -> usize {
        self.next.0
    }

    pub(super) fn weight(&self) -> usize {
        self.in_order_weight + self.early_weight
    }

    pub(super) fn weight_in_order(&self) -> usize {
        self.in_order_weight
    }

    pub(super) fn take_in_order(&mut self) -> Vec<T> {
        self.in_order_weight = 0;
        let room = self.in_order.len();
        std::mem::replace(&mut self.in_order, Vec::with_capacity(room))
    }

    /// Takes every output in order, although some between them never came.
    pub(super) fn take_all(&mut self) -> Vec<T> {
        let mut outputs = self.take_in_order();
        outputs.extend(std::mem::take(&mut self.early).into_values().map(|early| early.output));
        outputs
    }
}
