"""Pictures from StyleGAN generators."""
