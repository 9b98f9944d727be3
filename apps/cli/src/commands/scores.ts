import { command } from './define';

export const scores = command('scores', 'Show model-graded scores of finished runs', { examples: ['andon scores'] });
