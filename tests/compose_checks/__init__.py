"""What tests/compose runs: the stack of deploy/ under a Docker engine, and the faults that it must survive."""
