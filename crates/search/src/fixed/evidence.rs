//! The layers that prove the lower bound, with the help of the lost states.

use super::layer::Layer;
use super::memory::{Memory, Reservation};

/// Each child of a state of these layers is ruled out by its bound, is lost, or lies inside a state of the next layer.
pub(super) struct Evidence {
    /// The paid moves that the first layer needs at least. Each later one needs one fewer.
    pub needed: usize,
    layers: Vec<Layer>,
    reservation: Reservation,
}

impl Evidence {
    pub fn new(memory: &Memory) -> Self {
        Self { needed: 0, layers: Vec::new(), reservation: memory.reserve(0) }
    }

    pub fn push(&mut self, layer: Layer) {
        self.reservation.resize(self.reservation.bytes() + layer.bytes());
        self.layers.push(layer);
    }

    /// Forgets the layers from `depth` on.
    pub fn truncate(&mut self, depth: usize) {
        self.layers.truncate(depth);
        self.reservation.resize(self.layers.iter().map(Layer::bytes).sum());
    }

    /// Each layer, with the most paid moves that are too few for it.
    pub fn layers(&self) -> impl Iterator<Item = (usize, &Layer)> {
        (0..self.needed).rev().zip(&self.layers)
    }

    /// As [`layers`](Self::layers), by value.
    pub fn into_layers(self) -> impl Iterator<Item = (usize, Layer)> {
        (0..self.needed).rev().zip(self.layers)
    }
}
