# The operator's settings, for every service. See docs/reference/settings.md.
executor: anthropic
