import { chat } from './chat';
import { eventsIn } from './wire-format';

const stream = (...chunks) =>
  `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\r\n\r\n`).join('')}data: [DONE]\r\n\r\n`;
const read = (body) => chat.read(eventsIn(body));
const usage = {
  prompt_tokens: 100,
  completion_tokens: 10,
  total_tokens: 150,
  prompt_tokens_details: { cached_tokens: 60 },
};

it('reads no ending in an empty reply, or one that broke off', () => {
  expect(read('').stopReason).toBeUndefined();
  expect(read(stream({ choices: [{ delta: { content: '{}' }, finish_reason: null }] })).stopReason).toBeUndefined();
});

it('reads a stream and a plain reply alike, and counts reasoning as output', () => {
  const pieces = [{ delta: { content: 'Do' } }, { delta: { content: 'ne' }, finish_reason: 'stop' }];
  const streamed = read(stream(...pieces.map((choice) => ({ model: 'm', choices: [choice] })), { choices: [], usage }));

  expect(streamed).toEqual({
    ...{ model: 'm', text: 'Done', stopReason: 'end_turn', callsTools: false },
    usage: { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 50 },
  });
  expect(
    read(JSON.stringify({ model: 'm', usage, choices: [{ message: { content: 'Done' }, finish_reason: 'stop' }] })),
  ).toEqual(streamed);
});

it.each([
  [
    { delta: { tool_calls: [{}] }, finish_reason: 'tool_calls' },
    { stopReason: 'tool_use', callsTools: true },
  ],
  [{ delta: {}, finish_reason: 'length' }, { stopReason: 'max_tokens' }],
  [{ delta: { refusal: 'No.' }, finish_reason: 'stop' }, { stopReason: 'refusal' }],
])('reads %j', (choice, reply) => {
  expect(read(stream({ choices: [choice] }))).toMatchObject(reply);
});

it('bounds a request to one reply of a known size, and asks for its count', () => {
  expect(chat.bounded({ stream: true, n: 8, max_completion_tokens: 9000 }, 500)).toEqual({
    stream: true,
    stream_options: { include_usage: true },
    max_completion_tokens: 500,
  });
  expect(chat.bounded({ max_tokens: 20 }, 500)).toEqual({ max_tokens: 20 });
});

it('reads an event that spans lines, passes over comments, and takes a last event that was left open', () => {
  expect(eventsIn(': ping\n\nevent: a\ndata: {"n":\ndata: 1}\n\ndata:{"n":2}')).toEqual([{ n: 1 }, { n: 2 }]);
});
