import { command } from './define';

export const audit = command('audit', 'Query, export and verify the log', { examples: ['andon audit'] });
