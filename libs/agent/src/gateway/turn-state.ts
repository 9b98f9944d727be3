const HEADER = 'x-codex-turn-state';

/** OpenAI's service sends this header as a turn begins, and routes the turn's later requests by it. */
export type TurnState = { [HEADER]?: string };

export function turnStateIn(read: (name: string) => string | string[] | null | undefined): TurnState {
  const state = read(HEADER);
  return state ? { [HEADER]: String(state) } : {};
}
