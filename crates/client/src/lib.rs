//! Sends jobs to floodq's workers through RabbitMQ, and collects their outcomes.

pub use floodq_queue::Client;
