/** The ecosystems' own registries, and the hosts that they send downloads to. */
export const DEFAULT_HOSTS = ['registry.example'];
