import { join, resolve } from 'node:path';
import * as toml from 'smol-toml';
import type { Registries, Toolchain } from '../ecosystem';
import { field, pick, type Table } from '../formats/tables';

export const toolchain: Toolchain = {
  programs: ['cargo', 'rustc', 'rustup', 'cargo-nextest'],
  privateFiles: ['credentials', 'credentials.toml', 'config', 'config.toml'],
  variables: ['RUSTUP_TOOLCHAIN'],
  path: { home: ['.cargo/bin'] },
  find(host) {
    const rustup = resolve(host.env.RUSTUP_HOME || join(host.home, '.rustup'));
    const [toolchains, settings] = [join(rustup, 'toolchains'), join(rustup, 'settings.toml')];
    if (!host.exists(toolchains)) return {};
    const compilers = host.list(toolchains).map((name) => join(toolchains, name, 'bin/rustc'));
    return { shown: [toolchains, settings], versionFiles: [settings, ...compilers], env: { RUSTUP_HOME: rustup } };
  },
  env: () => ({ offline: { CARGO_NET_OFFLINE: 'true' } }),
};

export const registries: Registries = {
  hostSettings(host, { tokenPlaceholder }) {
    const folder = host.env.CARGO_HOME || join(host.home, '.cargo');
    const cargo = host.readSettings([join(folder, 'config'), join(folder, 'config.toml')], toml.parse);
    const copied = toml.stringify({
      // Cargo asks a private registry nothing until it has a token.
      registry: { 'global-credential-providers': [`cargo:token-from-stdout echo ${tokenPlaceholder}`] },
      source: pickInEach(cargo.source, /^(registry|replace-with)$/),
      registries: pickInEach(cargo.registries, /^index$/),
    });
    return {
      files: { '.cargo/config.toml': copied },
      networkDefaults: { CARGO_HTTP_CAINFO: field(cargo, 'http', 'cainfo') },
    };
  },
  certificateVariables: ['CARGO_HTTP_CAINFO'],
  bareTokenPrefix: 'sparse+',
  nestedFiles: ['.cargo/config', '.cargo/config.toml'],
};

function pickInEach(tables: unknown, keys: RegExp): Table {
  return Object.fromEntries(Object.entries(tables ?? {}).map(([name, table]) => [name, pick(table as Table, keys)]));
}
