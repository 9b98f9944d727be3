import { jsonSchemas } from '@andon/library';
import { code, described, page, table } from './markdown';

function typeOf(schema: any): string {
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(' or ');
  if (schema.enum) return schema.enum.map(code).join(', ');
  if ('const' in schema) return code(schema.const);
  if (schema.type === 'array') return `list of ${typeOf(schema.items)}`;
  const names: any = { string: 'text', integer: 'whole number', boolean: '`true`, `false`', object: 'map' };
  return [schema.type]
    .flat()
    .map((type) => names[type] ?? type)
    .join(' or ');
}

function defaultOf({ default: value }: any, isRequired: boolean) {
  if (value === undefined) return isRequired ? 'Required' : '';
  if (typeof value !== 'object') return code(value);
  return Array.isArray(value) && value.length > 0 ? code(`[${value.join(', ')}]`) : '';
}

function rowsOf(schema: any, path: string): string[][] {
  const own = Object.entries<any>(schema.properties ?? {}).flatMap(([name, value]) => {
    const key = path ? `${path}.${name}` : name;
    const isOnlyGroup = value.properties && !value.description;
    const row = () => [
      code(key),
      typeOf(value),
      defaultOf(value, schema.required?.includes(name)),
      described(key, value.description),
    ];
    return [...(isOnlyGroup ? [] : [row()]), ...rowsOf(value, key)];
  });
  return [
    ...own,
    ...(schema.anyOf ?? []).flatMap((choice: any) => rowsOf(choice, path)),
    ...(schema.items ? rowsOf(schema.items, `${path}[]`) : []),
    ...(schema.additionalProperties ? rowsOf(schema.additionalProperties, `${path}.NAME`) : []),
  ];
}

export function settingsPage() {
  const keysOf = (name: string) => table(['Key', 'Type', 'Default', 'Meaning'], rowsOf(jsonSchemas()[name], ''));
  return page('Settings', 'libs/settings', [
    '[Configuration](configuration.md) explains the two files. Here, `a.b` is the key `b` inside `a`, `[]` is an entry of a list, and `NAME` is a name of your choice. "Required" applies only once you write the entry that holds the key.',
    '## andon.yaml',
    keysOf('andon.schema.json'),
    '## config.yaml',
    keysOf('config.schema.json'),
  ]);
}
