import { join, resolve } from 'node:path';
import type { Registries, Toolchain } from '../ecosystem';
import { jvmOptions, trustStore } from './jvm-network';

export const toolchain: Toolchain = {
  programs: ['java', 'javac', 'mvn'],
  parts: { 'bin/java': ['conf', 'jre', 'jmods', 'release'], 'bin/mvn': ['boot', 'conf/logging'] },
  privateFiles: ['conf/settings.xml', 'conf/settings-security.xml'],
  etc: ['java*', 'pki/java', 'maven/m2.conf', 'maven/logging', 'm2.conf'],
  variables: ['JAVA_HOME'],
  find(host) {
    const { JAVA_HOME } = host.env;
    return { installations: JAVA_HOME && host.exists(join(JAVA_HOME, 'bin/java')) ? [resolve(JAVA_HOME)] : [] };
  },
  env: () => ({ offline: { MAVEN_ARGS: '--offline' } }),
};

export const registries: Registries = {
  hostSettings(host, { installations, proxyPort }) {
    const files = [join(host.home, '.m2/settings.xml'), ...installations.map((at) => join(at, 'conf/settings.xml'))];
    const { xml } = host.readSettings([files.find((file) => host.exists(file))], (text) => ({ xml: text }));
    const live = (typeof xml === 'string' ? xml : '').replace(/<!--.*?-->/gs, '');
    const mirrors = /<mirrors>.*?<\/mirrors>/s.exec(live)?.[0].replace(/<(username|password)>.*?<\/\1>/gs, '') ?? '';
    // Maven reads no proxy from the environment.
    const proxies = ['http', 'https'].map(
      (protocol) =>
        `<proxy><id>andon-${protocol}</id><protocol>${protocol}</protocol><host>127.0.0.1</host><port>${proxyPort}</port></proxy>`,
    );
    return {
      files: { '.m2/settings.xml': `<settings>${mirrors}<proxies>${proxies.join('')}</proxies></settings>\n` },
      // Maven ships a mirror that blocks plain http, and whose dummy address is the host's own.
      addresses: mirrors.replace(/<mirror>.*?<\/mirror>/gs, (mirror) =>
        /<blocked>\s*true/.test(mirror) ? '' : mirror,
      ),
      networkDefaults: proxyIn(live),
    };
  },
  useProxy: (proxy) => ({ options: { MAVEN_OPTS: jvmOptions(proxy) }, files: trustStore(proxy) }),
};

function proxyIn(settings: string): Record<string, string> {
  const proxy = settings.match(/<proxy>.*?<\/proxy>/gs)?.find((entry) => !/<active>\s*false/.test(entry));
  if (!proxy) return {};
  const field = (name: string): string => new RegExp(`<${name}>([^<]*)`).exec(proxy)?.[1]?.trim() ?? '';
  const login = ['username', 'password'].map((name) => encodeURIComponent(field(name))).join(':');
  const url = `http://${login}@${field('host')}:${field('port') || 8080}`;
  return { https_proxy: url, http_proxy: url, no_proxy: field('nonProxyHosts') };
}
