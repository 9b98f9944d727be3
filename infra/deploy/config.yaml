# The operator's settings, for every service. See docs/settings.md.
executor: anthropic
