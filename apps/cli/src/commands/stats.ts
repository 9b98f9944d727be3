import { command } from './define';

export const stats = command('stats', 'Count pull requests opened and accepted', { examples: ['andon stats'] });
