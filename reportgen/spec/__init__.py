"""Settings as frozen dataclasses (`schema`), and apart from them their YAML loader (`loader`)."""
