"""StyleGAN2 on the CPU, by compiled kernels whose results do not depend on batch or threads."""
