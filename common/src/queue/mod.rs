//! RabbitMQ: the topology, publishing and consuming.
