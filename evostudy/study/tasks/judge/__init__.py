"""Accept or reject one figure at a time, to train an immune filter or to test one."""
