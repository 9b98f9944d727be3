import { command } from './define';

export const library = command('library', 'List, explain and import libraries', { examples: ['andon library'] });
