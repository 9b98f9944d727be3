export interface Entry {
  /** A tool's name, or what else the entry is, such as `model` or `answer`. */
  name: string;
  /** A call's input. */
  input?: string;
  text: string;
  outcome?: 'done' | 'failed' | 'refused';
}

/** An agent's log is headings in brackets with indented text below, so no text can pass for a heading. */
export function readTranscript(log: string): Entry[] {
  const entries: Entry[] = [];
  for (const part of log.split(/(?<![^\n])(?=\[)/)) {
    const [heading = '', ...lines] = part.trimEnd().split('\n');
    const name = /^\[(.+)\]$/.exec(heading)?.[1];
    const text = lines.map((line) => line.replace(/^ {2}/, '')).join('\n');
    const call = entries.at(-1);
    if (name === undefined) {
      if (part.trim()) entries.push({ name: 'note', text: part.trimEnd() });
    } else if (name.startsWith('tool ')) {
      entries.push({ name: name.slice('tool '.length), input: text, text: '', outcome: 'done' });
    } else if (call?.outcome && (name === 'result' || name === 'error')) {
      call.text = text;
      if (name === 'error') call.outcome = text.startsWith('Refused: ') ? 'refused' : 'failed';
    } else entries.push({ name, text });
  }
  return entries;
}

/** A call's arguments, by name. A model may send something other than an object, and clearing a secret may cut JSON. */
export function argumentsOf(input: string): [name: string, value: string][] {
  try {
    const parsed: unknown = JSON.parse(input);
    const fields = typeof parsed === 'object' && parsed !== null ? parsed : { input: parsed };
    return Object.entries(fields).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]);
  } catch {
    return [['input', input]];
  }
}
