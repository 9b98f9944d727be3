import { connectionOptionsOf, withLogin } from './address';

it.each([
  ['nats://a:4222', { servers: ['a:4222'] }],
  ['nats://word@a', { servers: ['a'], token: 'word' }],
  ['nats://me:p,%40w@a:1, b:2,nats://c:3', { servers: ['a:1', 'b:2', 'c:3'], user: 'me', pass: 'p,@w' }],
  ['tls://[::1]:1', { servers: ['[::1]:1'], tls: {} }],
  ['nats://a?ca=/ca.pem&cert=/c&key=/k', { servers: ['a'], tls: { caFile: '/ca.pem', certFile: '/c', keyFile: '/k' } }],
])('reads %s', (url, options) => {
  expect(connectionOptionsOf(url)).toEqual(options);
});

it.each(['', 'nats://', 'nats://a,', 'nats://a?cafile=/ca.pem', 'nats://a?ca='])('refuses "%s"', (url) => {
  expect(() => connectionOptionsOf(url)).toThrow(/not a URL|may only name/);
});

it('changes the login and nothing else', () => {
  expect(connectionOptionsOf(withLogin('tls://old:word@a:1,b:2?ca=/ca.pem', 'coder', 'p@,?'))).toEqual({
    servers: ['a:1', 'b:2'],
    user: 'coder',
    pass: 'p@,?',
    tls: { caFile: '/ca.pem' },
  });
});
