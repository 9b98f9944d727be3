import { command } from './define';

export const credentials = command('credentials', 'Store and remove credentials', { examples: ['andon credentials'] });
