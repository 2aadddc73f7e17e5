//! The worker: solves jobs from RabbitMQ.

fn main() {}
