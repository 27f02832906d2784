config.name = "downstream"
lit_config.load_config(config, "moved prefix/share/ascend-transform/lit.cfg.py")
