/** The names that a brief may use as `{{NAME}}`. */
export const BRIEF_TOKENS = ['ROLE', 'TOOLS', 'SETUP_COMMANDS', 'VERIFY_COMMANDS', 'PROTECTED_PATHS'] as const;

// Lower case between spaces, as in `{{ title }}`, is left alone so that a brief can speak of template languages.
const TOKEN = /\{\{(?:[A-Za-z_][\w-]*| *[A-Z_][A-Z0-9_-]* *)\}\}/g;

const nameOf = (token: string): string => token.slice(2, -2).trim();

export function tokensIn(template: string): string[] {
  return (template.match(TOKEN) ?? []).map(nameOf);
}

/** Fills in one pass, so a value that holds a token stays as it is. Throws on a token without a value. */
export function fillTokens(template: string, values: Readonly<Record<string, string | undefined>>): string {
  return template.replace(TOKEN, (token) => {
    const value = Object.hasOwn(values, nameOf(token)) ? values[nameOf(token)] : undefined;
    if (value === undefined) throw new Error(`The token ${token} has no value.`);
    return value;
  });
}

/** For a brief from elsewhere: what only looks like a token is spelt so that it stays text. */
export const withoutForeignTokens = (template: string): string =>
  template.replace(TOKEN, (token) =>
    BRIEF_TOKENS.some((known) => known === nameOf(token)) ? token : `{ {${token.slice(2, -2)}} }`,
  );
