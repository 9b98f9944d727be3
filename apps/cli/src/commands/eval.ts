import { command } from './define';

export const evaluate = command('eval', 'Measure Andon on a fixed set of tickets', { examples: ['andon eval'] });
