import { command } from './define';

export const backup = command('backup', 'Write a backup', { examples: ['andon backup'] });
