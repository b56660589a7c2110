SESSION_CONFIGS = [
    {"name": name, "app_sequence": ["grid"], "num_demo_participants": 1} for name in ("files", "inline")
]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
LANGUAGE_CODE = "en"
SECRET_KEY = "for a benchmark on loopback"
