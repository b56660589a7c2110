"""Training and distillation of StyleGAN2 generators."""
