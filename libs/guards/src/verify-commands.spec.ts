import { checkVerifyCommands } from './verify-commands';

describe('the verify-commands guard', () => {
  it.each([[[]], [[' \n']]])('refuses %j', (commands) => {
    expect(checkVerifyCommands(commands).refusal).toEqual({
      code: 'no_verify_commands',
      message: expect.stringContaining('No command'),
    });
  });

  it('passes a command', () => {
    expect(checkVerifyCommands(['', 'npm test'])).toEqual({ guard: 'verify_commands', examined: { commands: 2 } });
  });
});
