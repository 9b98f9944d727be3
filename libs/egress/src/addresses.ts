import { BlockList, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';

const SPECIAL = {
  "this machine's own address": ['0.0.0.0/8', '127.0.0.0/8', '::/96'],
  'a link-local address': ['169.254.0.0/16', 'fe80::/10'],
  "a cloud's metadata address": ['100.100.100.200/32', '168.63.129.16/32', 'fd00:ec2::/32', 'fd20:ce::254/128'],
  'a multicast or broadcast address': ['224.0.0.0/4', '255.255.255.255/32', 'ff00::/8'],
};

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** A list also covers an IPv4 address that is written as IPv6, whether mapped or behind NAT64. */
function listOf(subnets: readonly string[]): BlockList {
  const list = new BlockList();
  for (const [address = '', bits] of subnets.map((subnet) => subnet.split('/'))) {
    list.addSubnet(address, Number(bits), familyOf(address));
    if (!isIPv6(address)) list.addSubnet(`64:ff9b::${address}`, 96 + Number(bits), 'ipv6');
  }
  return list;
}

function interfaceAddresses(): string[] {
  return Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
}

/** What is wrong with an address for setup, if anything. */
export function whyForbidden(address: string, own: readonly string[] = interfaceAddresses()): string | undefined {
  const kinds: [string, string[]][] = [
    ...Object.entries(SPECIAL),
    ["this machine's own address", own.map((at) => `${at}/${isIPv6(at) ? 128 : 32}`)],
  ];
  return kinds.find(([, subnets]) => listOf(subnets).check(address, familyOf(address)))?.[0];
}
