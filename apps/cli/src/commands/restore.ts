import { command } from './define';

export const restore = command('restore', 'Restore a backup', { examples: ['andon restore'] });
