import { command } from './define';

export const token = command('token', 'Create, list and revoke API tokens', { examples: ['andon token'] });
