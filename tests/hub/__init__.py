"""A stand-in for the Hugging Face Hub on loopback, made from what huggingface_hub and hf_xet send.

It shows that EvoStudy and the real client work together under faults. It cannot show what the real Hub does.
"""
