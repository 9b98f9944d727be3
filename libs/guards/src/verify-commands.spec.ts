import { checkVerifyCommands } from './verify-commands';

describe('the verify-commands guard', () => {
  it.each([[[]], [[' \n']]])('refuses %j', (commands) => {
    expect(checkVerifyCommands(commands).refusal?.code).toBe('no_verify_commands');
  });

  it('passes a command', () => {
    expect(checkVerifyCommands(['', 'npm test'])).toEqual({ guard: 'verify_commands', examined: { commands: 2 } });
  });
});
