import { DOMParser, type Document, type Element, onErrorStopParsing, XMLSerializer } from '@xmldom/xmldom';
import { withoutBom } from '../formats/patterns';

/** Every other part can name a plugin or an extension, and make it run a command. */
const DECLARATIONS = [
  ...['modelVersion', 'parent', 'groupId', 'artifactId', 'version', 'packaging', 'modules'],
  ...['dependencies', 'dependencyManagement', 'repositories'],
];
/** A plugin may put a property on a command line, so only what looks like a version is taken. */
const VERSION = /^\s*\d[\w.+-]*\s*$/;

/** The base's POM with the change's dependencies, and with its versions of the base's plugins. */
export function mergePom(base: string | undefined, changed: string): string | undefined {
  const [document, after] = [parse(base ?? '<project/>'), parse(changed).documentElement];
  const project = document.documentElement;
  if (!project || !after) return base;
  const before = outline(project);
  const take = (parent: Element, from: Element, name: string): void => {
    for (const old of childrenOf(parent, name)) parent.removeChild(old);
    for (const element of childrenOf(from, name)) parent.appendChild(document.importNode(element, true));
  };

  for (const name of DECLARATIONS) take(project, after, name);
  for (const properties of childrenOf(after, 'properties')) {
    for (const { tagName } of childrenOf(properties)) {
      if (!childrenOf(properties, tagName).every(({ textContent }) => VERSION.test(textContent ?? ''))) continue;
      if (childrenOf(project, 'properties').length === 0) project.appendChild(document.createElement('properties'));
      for (const own of childrenOf(project, 'properties')) take(own, properties, tagName);
    }
  }
  const plugins = new Map([...after.getElementsByTagName('plugin')].map((plugin) => [nameOf(plugin), plugin]));
  for (const plugin of [...project.getElementsByTagName('plugin')]) {
    const newer = plugins.get(nameOf(plugin));
    if (newer) take(plugin, newer, 'version');
  }
  return outline(project) === before ? base : new XMLSerializer().serializeToString(document);
}

function parse(text: string): Document {
  return new DOMParser({ onError: onErrorStopParsing }).parseFromString(withoutBom(text), 'text/xml');
}

function childrenOf(parent: Element, name?: string): Element[] {
  return [...parent.children].filter(({ tagName }) => name === undefined || tagName === name);
}

/** With the names above it, so that a managed plugin is told from one in use. */
function nameOf(plugin: Element): string {
  const [artifact] = childrenOf(plugin, 'artifactId');
  const section = plugin.parentNode?.parentNode;
  return `${section?.parentNode?.nodeName}/${section?.nodeName}/${artifact?.textContent}`;
}

/** The same for two elements that differ only in order, spacing and comments. */
function outline(element: Element): string {
  const parts = childrenOf(element).map(outline).sort();
  return `${element.tagName}(${parts.length > 0 ? parts.join() : element.textContent?.trim()})`;
}
