import ini from 'ini';
import { join } from 'node:path';
import * as toml from 'smol-toml';
import type { Registries, Toolchain } from '../ecosystem';
import { pick, settingLines, type Table } from '../formats/tables';
import { WHEELS } from './caches';

export const toolchain: Toolchain = {
  programs: ['python', 'python3', 'pip', 'pip3', 'pyenv', 'uv', 'uvx', 'poetry', 'pdm', 'hatch', 'tox', 'nox', 'ruff'],
  parts: {
    'conda-meta': ['ssl/cacert.pem', 'ssl/openssl.cnf', 'x86_64-conda-linux-gnu', 'aarch64-conda-linux-gnu'],
    'pyvenv.cfg': ['pyvenv.cfg'],
    shims: ['pyenv.d'],
  },
  // A tool that pipx or uv installed runs on an interpreter that lives elsewhere.
  interpreters: { 'pyvenv.cfg': 'bin/python' },
  privateFiles: ['pip.conf', '.condarc', 'condarc'],
  variables: ['PYENV_ROOT', 'PYENV_VERSION'],
  path: { workspace: ['.venv/bin'] },
  isUnusable: (folder, host) => host.exists(join(folder, '../pyvenv.cfg')),
  env: (home) => ({
    always: { PIP_DISABLE_PIP_VERSION_CHECK: '1', POETRY_VIRTUALENVS_IN_PROJECT: 'true', UV_LINK_MODE: 'copy' },
    offline: { PIP_NO_INDEX: '1', PIP_FIND_LINKS: `${home}/${WHEELS}`, UV_OFFLINE: '1' },
    rebuild: { UV_VENV_CLEAR: '1' },
  }),
};

export const registries: Registries = {
  hostSettings(host) {
    const pipFiles = ['/etc/pip.conf', join(host.home, '.pip/pip.conf'), join(host.config, 'pip/pip.conf')];
    const pip = host.readSettings([...pipFiles, host.env.PIP_CONFIG_FILE], parsePip);
    const uv = host.readSettings(['/etc/uv/uv.toml', join(host.config, 'uv/uv.toml')], toml.parse);
    const copied = pick(pip, /^(index-url|extra-index-url|trusted-host|timeout)$/);
    return {
      files: {
        '.config/pip/pip.conf': `[global]\n${settingLines(copied)}`,
        '.config/uv/uv.toml': toml.stringify(pick(uv, /^(index|index-url|extra-index-url|native-tls)$/)),
      },
      networkDefaults: { https_proxy: pip.proxy, http_proxy: pip.proxy, PIP_CERT: pip.cert },
    };
  },
  variables:
    /PIP_(INDEX_URL|EXTRA_INDEX_URL|TRUSTED_HOST|DEFAULT_TIMEOUT)|UV_(INDEX|DEFAULT_INDEX|INDEX_URL|EXTRA_INDEX_URL)/,
  certificateVariables: ['REQUESTS_CA_BUNDLE', 'PIP_CERT'],
  indexSuffix: /\/simple\/?$/,
};

function parsePip(text: string): Table {
  const sections: Table = ini.parse(text.replace(/\r?\n[ \t]+(?=\S+\r?$)/gm, ' '));
  const entries = Object.entries({ ...(sections.global as Table), ...(sections.install as Table) });
  return Object.fromEntries(entries.map(([key, value]) => [key.replaceAll('_', '-'), value]));
}
